// Descriptions of pictures in memory. compute/device/image.h owns the memory.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "compute/core/colour.h"
#include "compute/core/pixel_format.h"

namespace seamline {

struct Size {
  int width = 0;
  int height = 0;
  bool operator==(const Size&) const = default;
};

/// Throws Error, naming `what`, if the size is empty or past the limits.
void check_size(Size size, std::string_view what);

struct ImageFormat {
  Size size;
  PixelFormat pixels = PixelFormat::rgba;
  ColourSpec colour;

  /// In samples. Subsampled sizes round up.
  [[nodiscard]] Size component_size(int component) const;
  [[nodiscard]] int row_bytes(int plane) const;
  [[nodiscard]] int rows(int plane) const;
  /// The length of a bare frame, without padding.
  [[nodiscard]] std::size_t packed_bytes() const;

  bool operator==(const ImageFormat&) const = default;
};

struct Plane {
  std::uint8_t* data = nullptr;
  std::ptrdiff_t stride = 0;  ///< Bytes.
};

/// Pixels that someone else owns, in the host's memory or a GPU's.
struct ImageView {
  ImageFormat format;
  std::array<Plane, 4> planes;

  /// A bare frame of format.packed_bytes() at `data`.
  static ImageView packed(const ImageFormat& format, std::uint8_t* data);

  [[nodiscard]] std::uint8_t* row(int plane, int y) const {
    return planes.at(plane).data + y * planes.at(plane).stride;
  }
};

}  // namespace seamline
