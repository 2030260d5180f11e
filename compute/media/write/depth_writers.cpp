#include "compute/media/write/depth_writers.h"

#include <bit>
#include <cstring>

#include "compute/media/numbered_files.h"
#include "compute/media/write/file_series.h"
#include "compute/media/write/host_writer.h"

namespace seamline {
namespace {

static_assert(std::endian::native == std::endian::little, "both files say that they are little-endian");

/// Writes each picture as a file of its own.
class SeriesWriter final : public media::HostWriter {
 public:
  using Encode = std::function<std::string(const ImageView&)>;

  SeriesWriter(const std::shared_ptr<Device>& device, const WriterOptions& given, Size size, std::string name,
               Encode encode)
      : HostWriter(device, given, {size, PixelFormat::depth_m}),
        name_(std::move(name)),
        encode_(std::move(encode)),
        files_(given) {}

  [[nodiscard]] std::string encoder() const override { return name_; }

 private:
  void write_frame(const Image& image) override { files_.add(encode_(image.view())); }
  void close() override { files_.commit(); }

  std::string name_;
  Encode encode_;
  media::FileSeries files_;
};

std::string pfm_of(const ImageView& image) {
  const Size size = image.format.size;
  std::string bytes = fmt::format("Pf\n{} {}\n-1.0\n", size.width, size.height);
  bytes.reserve(bytes.size() + image.format.packed_bytes());
  for (int y = size.height - 1; y >= 0; --y)
    bytes.append(reinterpret_cast<const char*>(image.row(0, y)), image.format.row_bytes(0));
  return bytes;
}

std::string ply_of(const ImageView& image, const kernels::DepthView& view, std::string_view unit) {
  constexpr std::size_t kPointBytes = 3 * sizeof(float) + 3;
  const int width = image.format.size.width;
  const int height = image.format.size.height / 2;
  const auto distances = [&](int y) {
    return std::span(reinterpret_cast<const float*>(image.row(0, y)), width);
  };
  std::size_t count = 0;
  for (int y = 0; y < height; ++y) count += width - std::ranges::count(distances(y), kernels::kNoDistance);

  std::string bytes = fmt::format(
      "ply\nformat binary_little_endian 1.0\ncomment unit: {}\ncomment axes: x right, y down, z ahead\n"
      "element vertex {}\nproperty float x\nproperty float y\nproperty float z\n"
      "property uchar red\nproperty uchar green\nproperty uchar blue\nend_header\n",
      unit, count);
  std::size_t at = bytes.size();
  bytes.resize(at + count * kPointBytes);
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      const float distance = distances(y)[x];
      if (distance == kernels::kNoDistance) continue;
      const kernels::Vec3<float> point = view.point(static_cast<float>(x), static_cast<float>(y), distance);
      std::memcpy(&bytes[at], &point, sizeof point);
      std::memcpy(&bytes[at + sizeof point], image.row(0, height + y) + std::ptrdiff_t{4} * x, 3);
      at += kPointBytes;
    }
  }
  return bytes;
}

}  // namespace

DepthOutput depth_output(const std::filesystem::path& path) {
  const std::string extension = media::extension_of(path);
  const OutputKind stills = media::NumberPattern::parse(path) ? OutputKind::sequence : OutputKind::still;
  if (extension == ".ply") return {DepthFile::points, stills};
  if (extension == ".pfm" || extension == ".exr") return {DepthFile::floats, stills};
  if (const auto type = media::still_type(path))
    return {type == media::StillType::jpeg ? DepthFile::picture : DepthFile::whole, stills};
  try {
    const OutputKind kind = output_kind(path);
    return {kind == OutputKind::raw ? DepthFile::bare : DepthFile::video, kind};
  } catch (const Error&) {
    throw media::write_error(
        path,
        "its type is unknown; end the name in .pfm, .exr, .png, .tif, .jpg, .ply, .mp4, .mov, "
        ".mkv, .y4m or .raw");
  }
}

std::unique_ptr<Writer> open_depth_writer(const std::shared_ptr<Device>& device,
                                          const WriterOptions& options) {
  if (media::extension_of(options.path) != ".pfm") return Writer::open(device, options);
  return std::make_unique<SeriesWriter>(device, options, options.size, "pfm", pfm_of);
}

std::unique_ptr<Writer> open_ply_writer(const std::shared_ptr<Device>& device, const WriterOptions& options,
                                        const kernels::DepthView& view, std::string unit) {
  return std::make_unique<SeriesWriter>(
      device, options, Size{options.size.width, 2 * options.size.height}, "ply",
      [view, unit = std::move(unit)](const ImageView& image) { return ply_of(image, view, unit); });
}

}  // namespace seamline
