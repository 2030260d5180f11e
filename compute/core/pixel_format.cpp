#include "compute/core/pixel_format.h"

#include <algorithm>

namespace seamline {
namespace {

using enum PixelFormat;
using enum ColourModel;
using Components = std::array<Component, 4>;

constexpr Components packed(int step, int first, int second, int third, int fourth = 0) {
  return {{{0, first, step}, {0, second, step}, {0, third, step}, {0, fourth, step}}};
}
constexpr Components planar(int bytes, int first = 0, int second = 1, int third = 2) {
  return {{{first, 0, bytes}, {second, 0, bytes}, {third, 0, bytes}, {3, 0, bytes}}};
}
constexpr Components semi_planar(int bytes) {
  return {{{0, 0, bytes}, {1, 0, 2 * bytes}, {1, bytes, 2 * bytes}}};
}

constexpr PixelFormatInfo mosaic(PixelFormat format, std::string_view name, int bits, int red_x, int red_y) {
  const int bytes = bits > 8 ? 2 : 1;
  return {format, name, bayer, 1, planar(bytes), bytes, bits, 0, 0, 0, red_x, red_y};
}

// In the order of the enumeration.
constexpr std::array kFormats = std::to_array<PixelFormatInfo>({
    {gray8, "gray", grey, 1, planar(1)},
    {gray10, "gray10le", grey, 1, planar(2), 2, 10},
    {gray12, "gray12le", grey, 1, planar(2), 2, 12},
    {gray16, "gray16le", grey, 1, planar(2), 2, 16},
    {grayf32, "grayf32le", grey, 1, planar(4), 4, 32},
    {rgb24, "rgb24", rgb, 3, packed(3, 0, 1, 2)},
    {bgr24, "bgr24", rgb, 3, packed(3, 2, 1, 0)},
    {rgba, "rgba", rgb, 4, packed(4, 0, 1, 2, 3)},
    {bgra, "bgra", rgb, 4, packed(4, 2, 1, 0, 3)},
    {rgb0, "rgb0", rgb, 3, packed(4, 0, 1, 2)},
    {bgr0, "bgr0", rgb, 3, packed(4, 2, 1, 0)},
    {rgb48, "rgb48le", rgb, 3, packed(6, 0, 2, 4), 2, 16},
    {rgba64, "rgba64le", rgb, 4, packed(8, 0, 2, 4, 6), 2, 16},
    {rgb210, "rgb210", rgb, 4, packed(4, 0, 0, 0, 0), 4},
    {gbrp, "gbrp", rgb, 3, planar(1, 2, 0, 1)},
    {gbrp10, "gbrp10le", rgb, 3, planar(2, 2, 0, 1), 2, 10},
    {gbrp12, "gbrp12le", rgb, 3, planar(2, 2, 0, 1), 2, 12},
    {gbrp16, "gbrp16le", rgb, 3, planar(2, 2, 0, 1), 2, 16},
    {gbrpf32, "gbrpf32le", rgb, 3, planar(4, 2, 0, 1), 4, 32},
    {gbrapf32, "gbrapf32le", rgb, 4, planar(4, 2, 0, 1), 4, 32},
    {uyvy422, "uyvy422", yuv, 3, {{{0, 1, 2}, {0, 0, 4}, {0, 2, 4}}}, 1, 8, 0, 1, 0},
    {yuyv422, "yuyv422", yuv, 3, {{{0, 0, 2}, {0, 1, 4}, {0, 3, 4}}}, 1, 8, 0, 1, 0},
    {yuv420p, "yuv420p", yuv, 3, planar(1), 1, 8, 0, 1, 1},
    {yv12, "yv12", yuv, 3, planar(1, 0, 2, 1), 1, 8, 0, 1, 1},
    {yuv422p, "yuv422p", yuv, 3, planar(1), 1, 8, 0, 1, 0},
    {yuv444p, "yuv444p", yuv, 3, planar(1)},
    {yuv420p10, "yuv420p10le", yuv, 3, planar(2), 2, 10, 0, 1, 1},
    {yuv422p10, "yuv422p10le", yuv, 3, planar(2), 2, 10, 0, 1, 0},
    {yuv444p10, "yuv444p10le", yuv, 3, planar(2), 2, 10},
    {yuv420p12, "yuv420p12le", yuv, 3, planar(2), 2, 12, 0, 1, 1},
    {yuv422p12, "yuv422p12le", yuv, 3, planar(2), 2, 12, 0, 1, 0},
    {yuv444p12, "yuv444p12le", yuv, 3, planar(2), 2, 12},
    {yuv420p16, "yuv420p16le", yuv, 3, planar(2), 2, 16, 0, 1, 1},
    {yuv422p16, "yuv422p16le", yuv, 3, planar(2), 2, 16, 0, 1, 0},
    {yuv444p16, "yuv444p16le", yuv, 3, planar(2), 2, 16},
    {nv12, "nv12", yuv, 3, semi_planar(1), 1, 8, 0, 1, 1},
    {nv21, "nv21", yuv, 3, {{{0, 0, 1}, {1, 1, 2}, {1, 0, 2}}}, 1, 8, 0, 1, 1},
    {p010, "p010le", yuv, 3, semi_planar(2), 2, 10, 6, 1, 1},
    {p016, "p016le", yuv, 3, semi_planar(2), 2, 16, 0, 1, 1},
    mosaic(bayer_rggb8, "bayer_rggb8", 8, 0, 0),
    mosaic(bayer_bggr8, "bayer_bggr8", 8, 1, 1),
    mosaic(bayer_grbg8, "bayer_grbg8", 8, 1, 0),
    mosaic(bayer_gbrg8, "bayer_gbrg8", 8, 0, 1),
    mosaic(bayer_rggb10, "bayer_rggb10le", 10, 0, 0),
    mosaic(bayer_bggr10, "bayer_bggr10le", 10, 1, 1),
    mosaic(bayer_grbg10, "bayer_grbg10le", 10, 1, 0),
    mosaic(bayer_gbrg10, "bayer_gbrg10le", 10, 0, 1),
    mosaic(bayer_rggb12, "bayer_rggb12le", 12, 0, 0),
    mosaic(bayer_bggr12, "bayer_bggr12le", 12, 1, 1),
    mosaic(bayer_grbg12, "bayer_grbg12le", 12, 1, 0),
    mosaic(bayer_gbrg12, "bayer_gbrg12le", 12, 0, 1),
    mosaic(bayer_rggb14, "bayer_rggb14le", 14, 0, 0),
    mosaic(bayer_bggr14, "bayer_bggr14le", 14, 1, 1),
    mosaic(bayer_grbg14, "bayer_grbg14le", 14, 1, 0),
    mosaic(bayer_gbrg14, "bayer_gbrg14le", 14, 0, 1),
    mosaic(bayer_rggb16, "bayer_rggb16le", 16, 0, 0),
    mosaic(bayer_bggr16, "bayer_bggr16le", 16, 1, 1),
    mosaic(bayer_grbg16, "bayer_grbg16le", 16, 1, 0),
    mosaic(bayer_gbrg16, "bayer_gbrg16le", 16, 0, 1),
    {depth_m, "depth-m", depth, 1, planar(4), 4, 32},
    {depth_mm, "depth-mm", depth, 1, planar(2), 2, 16},
    {depth_yuv420, "depth-yuv420", depth, 3, planar(1), 1, 8, 0, 1, 1},
});
static_assert(std::is_sorted(kFormats.begin(), kFormats.end(),
                             [](const auto& a, const auto& b) { return a.format < b.format; }));

}  // namespace

int PixelFormatInfo::plane_count() const {
  int count = 0;
  for (int i = 0; i < component_count; ++i) count = std::max(count, components.at(i).plane + 1);
  return count;
}

std::span<const PixelFormatInfo> pixel_formats() {
  return kFormats;
}

const PixelFormatInfo& describe(PixelFormat format) {
  return kFormats.at(static_cast<std::size_t>(format));
}

std::optional<PixelFormat> find_pixel_format(std::string_view name) {
  const auto* found = std::ranges::find(kFormats, name, &PixelFormatInfo::name);
  if (found == kFormats.end()) return std::nullopt;
  return found->format;
}

PixelFormat carrier_of(PixelFormat format) {
  const PixelFormatInfo& info = describe(format);
  if (info.model != bayer && info.model != depth) return format;
  if (format == depth_yuv420) return yuv420p;
  if (info.is_float()) return grayf32;
  return info.bytes == 1 ? gray8 : gray16;
}

}  // namespace seamline
