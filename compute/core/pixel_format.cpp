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
  return {{{first, 0, bytes}, {second, 0, bytes}, {third, 0, bytes}}};
}
constexpr Components semi_planar(int bytes) {
  return {{{0, 0, bytes}, {1, 0, 2 * bytes}, {1, bytes, 2 * bytes}}};
}

// In the order of the enumeration.
constexpr std::array kFormats = std::to_array<PixelFormatInfo>({
    {gray8, "gray", grey, 1, planar(1)},
    {gray16, "gray16le", grey, 1, planar(2), 2, 16},
    {rgb24, "rgb24", rgb, 3, packed(3, 0, 1, 2)},
    {bgr24, "bgr24", rgb, 3, packed(3, 2, 1, 0)},
    {rgba, "rgba", rgb, 4, packed(4, 0, 1, 2, 3)},
    {bgra, "bgra", rgb, 4, packed(4, 2, 1, 0, 3)},
    {bgr0, "bgr0", rgb, 3, packed(4, 2, 1, 0)},
    {rgb48, "rgb48le", rgb, 3, packed(6, 0, 2, 4), 2, 16},
    {rgba64, "rgba64le", rgb, 4, packed(8, 0, 2, 4, 6), 2, 16},
    {gbrp, "gbrp", rgb, 3, planar(1, 2, 0, 1)},
    {gbrp16, "gbrp16le", rgb, 3, planar(2, 2, 0, 1), 2, 16},
    {uyvy422, "uyvy422", yuv, 3, {{{0, 1, 2}, {0, 0, 4}, {0, 2, 4}}}, 1, 8, 0, 1, 0},
    {yuyv422, "yuyv422", yuv, 3, {{{0, 0, 2}, {0, 1, 4}, {0, 3, 4}}}, 1, 8, 0, 1, 0},
    {yuv420p, "yuv420p", yuv, 3, planar(1), 1, 8, 0, 1, 1},
    {yv12, "yv12", yuv, 3, planar(1, 0, 2, 1), 1, 8, 0, 1, 1},
    {yuv422p, "yuv422p", yuv, 3, planar(1), 1, 8, 0, 1, 0},
    {yuv444p, "yuv444p", yuv, 3, planar(1)},
    {yuv420p10, "yuv420p10le", yuv, 3, planar(2), 2, 10, 0, 1, 1},
    {yuv422p10, "yuv422p10le", yuv, 3, planar(2), 2, 10, 0, 1, 0},
    {yuv444p10, "yuv444p10le", yuv, 3, planar(2), 2, 10},
    {yuv444p16, "yuv444p16le", yuv, 3, planar(2), 2, 16},
    {nv12, "nv12", yuv, 3, semi_planar(1), 1, 8, 0, 1, 1},
    {p010, "p010le", yuv, 3, semi_planar(2), 2, 10, 6, 1, 1},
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

}  // namespace seamline
