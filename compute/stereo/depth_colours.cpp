#include "compute/stereo/depth_colours.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace seamline {
namespace {

using Rgb = std::array<double, 3>;

/// Linear light, from Oklab's lightness, chroma and hue.
Rgb from_oklab(double lightness, double chroma, double hue) {
  const double a = chroma * std::cos(hue);
  const double b = chroma * std::sin(hue);
  const double l = std::pow(lightness + 0.3963377774 * a + 0.2158037573 * b, 3);
  const double m = std::pow(lightness - 0.1055613458 * a - 0.0638541728 * b, 3);
  const double s = std::pow(lightness - 0.0894841775 * a - 1.2914855480 * b, 3);
  return {4.0767416621 * l - 3.3077115913 * m + 0.2309699292 * s,
          -1.2684380046 * l + 2.6097574011 * m - 0.3413193965 * s,
          -0.0041960863 * l - 0.7034186147 * m + 1.7076147010 * s};
}

std::uint8_t encoded(double light) {
  light = std::clamp(light, 0.0, 1.0);
  return std::lround(255 * (light < 0.0031308 ? 12.92 * light : 1.055 * std::pow(light, 1 / 2.4) - 0.055));
}

}  // namespace

const std::array<std::array<std::uint8_t, 4>, kDepthColourCount>& depth_colours() {
  static const auto colours = [] {
    std::array<std::array<std::uint8_t, 4>, kDepthColourCount> table{};
    for (int i = 0; i < kDepthColourCount; ++i) {
      const double place = i / (kDepthColourCount - 1.0);
      const double chroma = 0.13 + 0.06 * std::sin(place * std::numbers::pi);
      const Rgb light = from_oklab(0.30 + 0.65 * place, chroma, (262 + 208 * place) * std::numbers::pi / 180);
      table.at(i) = {encoded(light[0]), encoded(light[1]), encoded(light[2]), 255};
    }
    return table;
  }();
  return colours;
}

}  // namespace seamline
