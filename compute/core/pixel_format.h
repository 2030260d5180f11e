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
  gray10,
  gray12,
  gray16,
  grayf32,
  rgb24,
  bgr24,
  rgba,
  bgra,
  rgb0,
  bgr0,
  rgb48,
  rgba64,
  rgb210,  ///< Three signed 10-bit fields on an 8-bit scale, and coverage in the top bit.
  gbrp,
  gbrp10,
  gbrp12,
  gbrp16,
  gbrpf32,
  gbrapf32,
  uyvy422,
  yuyv422,
  yuv420p,
  yv12,
  yuv422p,
  yuv444p,
  yuv420p10,
  yuv422p10,
  yuv444p10,
  yuv420p12,
  yuv422p12,
  yuv444p12,
  yuv420p16,
  yuv422p16,
  yuv444p16,
  nv12,
  nv21,
  p010,
  p016,
  bayer_rggb8,
  bayer_bggr8,
  bayer_grbg8,
  bayer_gbrg8,
  bayer_rggb10,
  bayer_bggr10,
  bayer_grbg10,
  bayer_gbrg10,
  bayer_rggb12,
  bayer_bggr12,
  bayer_grbg12,
  bayer_gbrg12,
  bayer_rggb14,
  bayer_bggr14,
  bayer_grbg14,
  bayer_gbrg14,
  bayer_rggb16,
  bayer_bggr16,
  bayer_grbg16,
  bayer_gbrg16,
  depth_m,       ///< Float metres; infinity is invalid.
  depth_mm,      ///< 16-bit millimetres; 0 is invalid.
  depth_yuv420,  ///< Millimetres, folded so that they survive an 8-bit video codec.
};

enum class ColourModel { grey, rgb, yuv, bayer, depth };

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
  int bits = 8;                         ///< That are significant; 32 for floats.
  int shift = 0;                        ///< Unused bits below them.
  int chroma_shift_x = 0;               ///< Log2 of the subsampling of U and V.
  int chroma_shift_y = 0;
  int red_x = 0, red_y = 0;  ///< Where red lies in each 2x2 cell of a Bayer mosaic.

  [[nodiscard]] int plane_count() const;
  [[nodiscard]] bool has_alpha() const { return component_count == 4; }
  [[nodiscard]] bool is_float() const { return bits == 32; }
  /// The code of full-range white.
  [[nodiscard]] int full_scale() const { return is_float() ? 1 : (1 << bits) - 1; }
  /// Every format can be read, and all but Bayer mosaics written.
  [[nodiscard]] bool is_output() const { return model != ColourModel::bayer; }
};

[[nodiscard]] std::span<const PixelFormatInfo> pixel_formats();
[[nodiscard]] const PixelFormatInfo& describe(PixelFormat format);
[[nodiscard]] std::optional<PixelFormat> find_pixel_format(std::string_view name);

/// The ordinary format with the same bytes, which is what a codec sees of a mosaic or a depth map. Any
/// other format is its own carrier.
[[nodiscard]] PixelFormat carrier_of(PixelFormat format);

}  // namespace seamline
