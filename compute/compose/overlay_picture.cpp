#include "compute/compose/overlay_picture.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <optional>

#include "compute/compose/plain_disc.h"
#include "compute/core/error.h"
#include "compute/device/convert.h"
#include "compute/media/read/source_reader.h"
#include "compute/media/read/still_alpha.h"
#include "kernels/compose/overlay.h"

namespace seamline {
namespace {

using kernels::Texel;

Image converted(const std::shared_ptr<Device>& cpu, const Image& image, PixelFormat pixels,
                const ColourSpec& colour) {
  Image result = Image::allocate(cpu, {image.size(), pixels, colour});
  convert(*cpu->make_queue(), image, result);
  return result;
}

/// Undoes premultiplying while the signal is still the file's own.
Image with_straight_alpha(const std::shared_ptr<Device>& cpu, const Image& image) {
  Image straight = converted(cpu, image, PixelFormat::gbrapf32, image.format().colour);
  for (int y = 0; y < image.size().height; ++y) {
    const auto* alpha = reinterpret_cast<const float*>(straight.view().row(3, y));
    for (int plane = 0; plane < 3; ++plane) {
      auto* row = reinterpret_cast<float*>(straight.view().row(plane, y));
      for (int x = 0; x < image.size().width; ++x) row[x] /= std::max(alpha[x], 1e-6F);
    }
  }
  return straight;
}

/// Of an rgba64 image.
OverlayPicture upright(const Image& image, double rotation_degrees) {
  const auto [width, height] = image.size();
  const auto turns = static_cast<unsigned>(std::lround(rotation_degrees / 90)) % 4;
  OverlayPicture picture{turns % 2 == 0 ? Size{width, height} : Size{height, width}};
  picture.texels.reserve(std::size_t{3} * width * height / 2 + width + height);
  picture.texels.resize(static_cast<std::size_t>(width) * height);
  // Where the file's first pixel goes, and how far on the next in its row and in its column go.
  const std::ptrdiff_t count = std::ssize(picture.texels);
  const auto [first, right, below] =
      std::to_array<std::array<std::ptrdiff_t, 3>>({{0, 1, width},
                                                    {height - 1, height, -1},
                                                    {count - 1, -1, -width},
                                                    {count - height, -height, 1}})[turns];
  for (int y = 0; y < height; ++y) {
    const std::uint8_t* row = image.view().row(0, y);
    for (int x = 0; x < width; ++x)
      std::memcpy(&picture.texels[first + x * right + y * below], row + x * sizeof(Texel), sizeof(Texel));
  }
  return picture;
}

/// Not yet premultiplied, and without the smaller levels. Its signal stays as it is unless one is given.
OverlayPicture read_upright(const std::filesystem::path& file, const std::optional<ColourSpec>& signal) {
  if (std::error_code error; !is_regular_file(file, error))
    throw Error("cannot read {}: there is no such file", file.string());
  const std::shared_ptr<Device> cpu = Device::open(DeviceChoice::cpu);
  SourceReader reader(cpu, {.files = {file}});
  const SourceInfo& info = reader.info();
  const auto [width, height] = info.format.size;
  if (info.kind != SourceKind::still)
    throw Error("{}: it is not a still picture; use a PNG, JPEG, TIFF or OpenEXR file", file.string());
  if (std::int64_t{width} * height > kMaxOverlayPixels) {
    throw Error("{}: it is {}x{}, and the limit is as many pixels as 8192x8192; scale it down", file.string(),
                width, height);
  }
  Image image = reader.read(0).image;
  if (describe(info.format.pixels).has_alpha() && is_premultiplied(file))
    image = with_straight_alpha(cpu, image);
  image = converted(cpu, image, PixelFormat::rgba64, signal.value_or(info.format.colour));
  return upright(image, info.rotation_degrees);
}

/// Lighter in the middle, and soft at the rim.
OverlayPicture plain_disc(const ColourSpec& signal) {
  constexpr int kSide = 256;
  const std::shared_ptr<Device> cpu = Device::open(DeviceChoice::cpu);
  const Image disc = Image::allocate(cpu, {{kSide, kSide}, PixelFormat::rgba});
  for (int y = 0; y < kSide; ++y) {
    std::uint8_t* pixel = disc.view().row(0, y);
    for (int x = 0; x < kSide; ++x, pixel += 4) {
      const double radius = std::min(std::hypot(2 * x + 1 - kSide, 2 * y + 1 - kSide) / kSide, 1.0);
      std::fill_n(pixel, 3, static_cast<std::uint8_t>(39 - 15 * radius));
      pixel[3] = static_cast<std::uint8_t>(255 * std::min(10 * (1 - radius), 1.0));
    }
  }
  return upright(converted(cpu, disc, PixelFormat::rgba64, signal), 0);
}

std::uint16_t times(std::uint32_t a, std::uint32_t b) {
  return static_cast<std::uint16_t>((a * b + 32767) / 65535);
}

/// Premultiplies, and adds the smaller levels.
void finish(OverlayPicture& picture) {
  std::vector<Texel>& texels = picture.texels;
  for (Texel& texel : texels) {
    for (int c = 0; c < 3; ++c) texel.codes[c] = times(texel.codes[c], texel.codes[3]);
  }
  auto [width, height] = picture.size;
  for (std::size_t level = 0; width > 1 || height > 1; width = (width + 1) / 2, height = (height + 1) / 2) {
    const std::size_t next = texels.size();
    for (int y = 0; y < height; y += 2) {
      const std::size_t upper = level + static_cast<std::size_t>(y) * width;
      const std::size_t lower = y + 1 < height ? upper + width : upper;
      for (int left = 0; left < width; left += 2) {
        const int right = std::min(left + 1, width - 1);
        Texel mean{};
        for (int c = 0; c < 4; ++c) {
          mean.codes[c] = (texels[upper + left].codes[c] + texels[upper + right].codes[c] +
                           texels[lower + left].codes[c] + texels[lower + right].codes[c] + 2) /
                          4;
        }
        texels.push_back(mean);
      }
    }
    level = next;
  }
}

/// Where the mask is transparent, it counts as black.
void apply_mask(OverlayPicture& picture, OverlayPicture mask) {
  finish(mask);
  const kernels::Pyramid pyramid{mask.texels.data(), mask.size.width, mask.size.height};
  const auto [width, height] = picture.size;
  const kernels::Vec2<float> step{static_cast<float>(mask.size.width) / static_cast<float>(width),
                                  static_cast<float>(mask.size.height) / static_cast<float>(height)};
  auto texel = picture.texels.begin();
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x, ++texel) {
      const kernels::Paint paint =
          pyramid.filter({(static_cast<float>(x) + 0.5F) * step.x, (static_cast<float>(y) + 0.5F) * step.y},
                         {step.x, 0}, {0, step.y});
      const float grey =
          0.2126F * paint.channels[0] + 0.7152F * paint.channels[1] + 0.0722F * paint.channels[2];
      texel->codes[3] =
          static_cast<std::uint16_t>(std::lrint(std::min(grey, 1.0F) * static_cast<float>(texel->codes[3])));
    }
  }
}

}  // namespace

OverlayPicture read_overlay_picture(const std::filesystem::path& file, const std::filesystem::path& mask,
                                    const ColourSpec& signal) {
  const ColourSpec wanted{.transfer = signal.transfer, .primaries = signal.primaries};
  OverlayPicture picture = is_plain_disc(file) ? plain_disc(wanted) : read_upright(file, wanted);
  if (!mask.empty()) apply_mask(picture, read_upright(mask, std::nullopt));
  finish(picture);
  return picture;
}

}  // namespace seamline
