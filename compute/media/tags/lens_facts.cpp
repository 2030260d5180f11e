#include "compute/media/tags/lens_facts.h"

#include <algorithm>
#include <cmath>
#include <exiv2/error.hpp>
#include <exiv2/exif.hpp>
#include <exiv2/image.hpp>
#include <fstream>

#include "compute/core/text.h"
#include "compute/media/read/source_info.h"
#include "compute/media/tags/boxes.h"
#include "compute/media/tags/insta_trailer.h"
#include "compute/media/tags/sphere_tags.h"

namespace seamline {
namespace {

namespace fs = std::filesystem;

/// 0 if it is absent.
double number_of(const Exiv2::ExifData& exif, const char* key) {
  const auto field = exif.findKey(Exiv2::ExifKey(key));
  return field == exif.end() || field->count() == 0 ? 0 : field->toFloat();
}

bool mentions(const Exiv2::ExifData& exif, const char* key, std::string_view word) {
  const auto field = exif.findKey(Exiv2::ExifKey(key));
  return field != exif.end() && lower_case(field->toString()).find(word) != std::string::npos;
}

std::optional<double> focal_pixels_of(const Exiv2::ExifData& exif, Size size) {
  constexpr double kFilmDiagonalMillimetres = 43.267;
  const double diagonal = std::hypot(size.width, size.height);
  double focal = number_of(exif, "Exif.Photo.FocalLengthIn35mmFilm") * diagonal / kFilmDiagonalMillimetres;
  if (!(focal > 0)) {
    const double unit = number_of(exif, "Exif.Photo.FocalPlaneResolutionUnit");
    const double millimetres = unit == 3 ? 10 : unit == 4 ? 1 : 25.4;
    const double recorded = std::hypot(number_of(exif, "Exif.Photo.PixelXDimension"),
                                       number_of(exif, "Exif.Photo.PixelYDimension"));
    focal = number_of(exif, "Exif.Photo.FocalLength") * number_of(exif, "Exif.Photo.FocalPlaneXResolution") /
            millimetres * (recorded > 0 ? diagonal / recorded : 1);
  }
  return focal > 0.1 * diagonal && focal < 50 * diagonal ? std::optional(focal) : std::nullopt;
}

/// Exiv2 is given bytes, since it takes some names for addresses. EXIF lies near the start of a JPEG, but
/// anywhere in a TIFF.
void read_exif(std::ifstream& file, std::int64_t length, Size size, LensFacts& facts) {
  constexpr std::int64_t kLongest = 256'000'000;
  const std::string start = media::bytes_at(file, 0, 2);
  if (start != "\xFF\xD8" && start != "II" && start != "MM" && start != "\x89P") return;
  const std::string bytes = media::bytes_at(file, 0, std::min(length, kLongest));
  const std::unique_lock lock = media::lock_exiv2();
  try {
    const auto image =
        Exiv2::ImageFactory::open(reinterpret_cast<const Exiv2::byte*>(bytes.data()), std::ssize(bytes));
    image->readMetadata();
    const Exiv2::ExifData& exif = image->exifData();
    facts.focal_pixels = focal_pixels_of(exif, size);
    facts.fisheye =
        mentions(exif, "Exif.Photo.LensModel", "fish") || mentions(exif, "Exif.Image.Make", "gopro");
  } catch (const std::exception&) {
    return;  // The picture decodes, and its tags are only a hint.
  }
}

}  // namespace

LensFacts lens_facts(const Source& source, Size size) {
  LensFacts facts;
  if (source.has_address()) return {};
  const fs::path path = files_of(source).front();
  std::error_code error;
  const auto length = static_cast<std::int64_t>(fs::file_size(path, error));
  if (error || is_raw(source)) return facts;
  std::ifstream file(path, std::ios::binary);
  facts.circles = media::InstaTrailer(path).circles();
  read_exif(file, length, size, facts);
  return facts;
}

}  // namespace seamline
