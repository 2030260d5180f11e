// The table of pixel formats. A format is data: every reader and writer works from its description.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <string_view>

namespace seamline {

/// Formats with more than eight bits are little-endian.
enum class PixelFormat {
  gray8,
  gray16,
  rgb24,
  bgr24,
  rgba,
  bgra,
  bgr0,
  rgb48,
  rgba64,
  gbrp,
  gbrp16,
  uyvy422,
  yuyv422,
  yuv420p,
  yv12,
  yuv422p,
  yuv444p,
  yuv420p10,
  yuv422p10,
  yuv444p10,
  yuv444p16,
  nv12,
  p010,
};

enum class ColourModel { grey, rgb, yuv };

/// Where one component's samples lie.
struct Component {
  int plane = 0;
  int offset = 0;  ///< Bytes from the start of a row to its first sample.
  int step = 0;    ///< Bytes from a sample to the next.
};

struct PixelFormatInfo {
  PixelFormat format;
  std::string_view name;  ///< FFmpeg's, where it has the format.
  ColourModel model;
  int component_count;
  std::array<Component, 4> components;  ///< R, G, B, A or Y, U, V, A.
  int bytes = 1;                        ///< Of storage per sample.
  int bits = 8;                         ///< That are significant.
  int shift = 0;                        ///< Unused bits below them.
  int chroma_shift_x = 0;               ///< Log2 of the subsampling of U and V.
  int chroma_shift_y = 0;

  [[nodiscard]] int plane_count() const;
  [[nodiscard]] bool has_alpha() const { return component_count == 4; }
};

[[nodiscard]] std::span<const PixelFormatInfo> pixel_formats();
[[nodiscard]] const PixelFormatInfo& describe(PixelFormat format);
[[nodiscard]] std::optional<PixelFormat> find_pixel_format(std::string_view name);

}  // namespace seamline
