// What each view should show, worked out apart from ViewCamera.
#pragma once

#include <QImage>
#include <cmath>
#include <glm/glm.hpp>
#include <optional>

#include "render/view_mode.h"
#include "tests/support/scene.h"

namespace seamline::test {

inline constexpr std::array<std::pair<const char*, ViewMode>, 4> kStitchedViews{
    {{"look around", ViewMode::look_around},
     {"equirectangular", ViewMode::equirect},
     {"cube cross", ViewMode::cube_cross},
     {"little planet", ViewMode::little_planet}}};

/// The direction at a pixel of a view at rest that is twice as wide as high. Nothing for the background.
inline std::optional<glm::vec3> direction_at_rest(ViewMode mode, Size size, int x, int y) {
  // In heights from the middle.
  const glm::vec2 p =
      (glm::vec2(x, y) + 0.5F - glm::vec2(size.width, size.height) / 2.0F) / static_cast<float>(size.height);
  if (mode == ViewMode::equirect) return equirect_direction(size, x, y);
  if (mode == ViewMode::look_around) return normalize(glm::vec3(p * std::tan(glm::radians(50.0F)), 1));
  if (mode == ViewMode::little_planet) {
    // The ground is in the middle, and what lies ahead is above it.
    const float from_nadir = 2 * std::atan(3.5F * length(p));
    const glm::vec2 level = normalize(p) * std::sin(from_nadir);
    return glm::vec3(level.x, std::cos(from_nadir), -level.y);
  }
  const glm::vec2 cell = floor(3.0F * p + glm::vec2(2, 1.5F));
  const glm::vec2 f = 2.0F * (3.0F * p + glm::vec2(2, 1.5F) - cell) - 1.0F;
  if (cell == glm::vec2(1, 0)) return normalize(glm::vec3(f.x, -1, f.y));
  if (cell == glm::vec2(1, 2)) return normalize(glm::vec3(f.x, 1, -f.y));
  if (cell.y != 1 || cell.x < 0 || cell.x > 3) return std::nullopt;
  const std::array<glm::vec3, 4> belt{{{-1, f.y, f.x}, {f.x, f.y, 1}, {1, f.y, -f.x}, {-f.x, f.y, -1}}};
  return normalize(belt.at(static_cast<std::size_t>(cell.x)));
}

inline Difference difference(const QImage& image,
                             const std::function<std::optional<glm::vec3>(int, int)>& truth) {
  const Image copy = paint({{image.width(), image.height()}}, [&](int x, int y) {
    const QRgb colour = image.pixel(x, y);
    return glm::vec3(qRed(colour), qGreen(colour), qBlue(colour)) / 255.0F;
  });
  return difference(Picture(Device::open(DeviceChoice::cpu), copy), truth);
}

}  // namespace seamline::test
