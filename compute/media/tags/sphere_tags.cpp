#include "compute/media/tags/sphere_tags.h"

extern "C" {
#include <libavutil/intreadwrite.h>
#include <libavutil/spherical.h>
}

#include <algorithm>
#include <cmath>
#include <exiv2/error.hpp>
#include <exiv2/image.hpp>
#include <fstream>
#include <mutex>

#include "compute/media/tags/boxes.h"

namespace seamline::media {
namespace {

/// The parts of the whole that are missing, in 0.32 fixed point.
struct Margins {
  explicit Margins(const SphereArea& area)
      : top(part(area.top, area.whole.height)),
        bottom(part(area.whole.height - area.size.height - area.top, area.whole.height)),
        side(part((area.whole.width - area.size.width) / 2.0, area.whole.width)) {}

  static std::uint32_t part(double pixels, int whole) {
    return static_cast<std::uint32_t>(pixels / whole * UINT32_MAX);
  }

  std::uint32_t top, bottom, side;
};

std::string word(std::uint64_t value) {
  std::string bytes(4, '\0');
  AV_WB32(bytes.data(), static_cast<std::uint32_t>(value));
  return bytes;
}

std::string box(std::string_view type, const std::string& body) {
  return word(8 + body.size()) + std::string(type) + body;
}

std::string sphere_box(const SphereArea& area) {
  const std::string version = word(0);
  const Margins margins(area);
  const std::string pose = box("prhd", version + word(0) + word(0) + word(0));
  const std::string bounds = box(
      "equi", version + word(margins.top) + word(margins.bottom) + word(margins.side) + word(margins.side));
  return box("sv3d", box("svhd", version + "Seamline" + '\0') + box("proj", pose + bounds));
}

}  // namespace

SphereArea::SphereArea(Size picture, double degrees, double rise) : size(picture) {
  const double width = std::clamp<double>(std::round(size.width * 360 / degrees), size.width, INT_MAX);
  whole = {static_cast<int>(width), std::max(static_cast<int>(width / 2), size.height)};
  // Tags cannot describe rows past a pole.
  const double spare = whole.height - size.height;
  top = std::clamp(spare / 2 - rise * size.height, 0.0, spare);
}

void add_sphere_side_data(AVStream& stream, const SphereArea& area) {
  std::size_t bytes = 0;
  AVSphericalMapping* mapping = av_spherical_alloc(&bytes);
  if (mapping == nullptr) throw std::bad_alloc();
  mapping->projection =
      area.size == area.whole ? AV_SPHERICAL_EQUIRECTANGULAR : AV_SPHERICAL_EQUIRECTANGULAR_TILE;
  const Margins margins(area);
  mapping->bound_top = margins.top;
  mapping->bound_bottom = margins.bottom;
  mapping->bound_left = mapping->bound_right = margins.side;
#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(60, 31, 100)
  const bool added =
      av_packet_side_data_add(&stream.codecpar->coded_side_data, &stream.codecpar->nb_coded_side_data,
                              AV_PKT_DATA_SPHERICAL, mapping, bytes, 0) != nullptr;
#else
  const bool added = av_stream_add_side_data(&stream, AV_PKT_DATA_SPHERICAL,
                                             reinterpret_cast<std::uint8_t*>(mapping), bytes) >= 0;
#endif
  if (!added) {
    av_free(mapping);
    throw std::bad_alloc();
  }
}

int add_sphere_box(const std::filesystem::path& quicktime_file, const SphereArea& area) {
  std::fstream file(quicktime_file, std::ios::binary | std::ios::in | std::ios::out | std::ios::ate);
  if (!file) return errno;
  const auto length = static_cast<std::uint64_t>(file.tellg());
  std::vector<Box> parents;
  for (const char* type : {"moov", "trak", "mdia", "minf", "stbl", "stsd"}) {
    const Box outer = parents.empty() ? Box{0, 0, length} : parents.back();
    const std::optional<Box> inner = find_box(file, outer.body, outer.end, type);
    if (!inner) return EIO;
    parents.push_back(*inner);
  }
  // The one sample entry follows a version and a count, and fills the rest.
  constexpr std::uint64_t kEntryOffset = 8;
  parents.push_back({parents.back().body + kEntryOffset, 0, parents.back().end});

  const std::uint64_t begin = parents.front().begin;
  std::string index(length - begin, '\0');
  file.clear();
  file.seekg(static_cast<std::streamoff>(begin));
  file.read(index.data(), std::ssize(index));
  const std::string added = sphere_box(area);
  for (const Box& parent : parents)
    index.replace(parent.begin - begin, 4, word(parent.end - parent.begin + added.size()));
  index.insert(parents.back().end - begin, added);

  errno = EIO;
  file.seekp(static_cast<std::streamoff>(begin));
  file.write(index.data(), std::ssize(index));
  file.close();
  return file ? 0 : errno;
}

std::unique_lock<std::mutex> lock_exiv2() {
  static std::mutex mutex;
  std::unique_lock lock(mutex);
  Exiv2::LogMsg::setLevel(Exiv2::LogMsg::mute);
  return lock;
}

std::string with_gpano(std::string_view file, const SphereArea& area) {
  const std::unique_lock lock = lock_exiv2();
  const auto image =
      Exiv2::ImageFactory::open(reinterpret_cast<const Exiv2::byte*>(file.data()), std::ssize(file));
  image->readMetadata();
  const auto set = [&](const std::string& key, const std::string& value) {
    image->xmpData()["Xmp.GPano." + key] = value;
  };
  set("ProjectionType", "equirectangular");
  set("UsePanoramaViewer", "True");
  set("StitchingSoftware", "Seamline");
  set("FullPanoWidthPixels", std::to_string(area.whole.width));
  set("FullPanoHeightPixels", std::to_string(area.whole.height));
  set("CroppedAreaImageWidthPixels", std::to_string(area.size.width));
  set("CroppedAreaImageHeightPixels", std::to_string(area.size.height));
  set("CroppedAreaLeftPixels", std::to_string((area.whole.width - area.size.width) / 2));
  set("CroppedAreaTopPixels", std::to_string(static_cast<int>(area.top + 0.49)));
  image->writeMetadata();
  return {reinterpret_cast<const char*>(image->io().mmap()), image->io().size()};
}

}  // namespace seamline::media
