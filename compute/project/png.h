// Masks as PNG files, and as text inside project files.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "compute/core/raster.h"

namespace seamline {

struct PngPixels {
  Size size;
  std::vector<std::uint8_t> rgba;  ///< The codes as stored, whatever gamma the file claims.
};

/// These throw Error with the cause, and leave it to the caller to name the file.
[[nodiscard]] Size png_size(std::string_view bytes);
[[nodiscard]] PngPixels decode_png(std::string_view bytes);
/// The brightest of red, green and blue, over black where it is transparent.
[[nodiscard]] Raster raster_from_png(std::string_view bytes);
[[nodiscard]] std::string png_of(const Raster& raster);

[[nodiscard]] std::string from_base64(std::string_view text);
[[nodiscard]] std::string to_base64(std::string_view bytes);

}  // namespace seamline
