#include "compute/compose/placement.h"

#include <algorithm>
#include <glm/trigonometric.hpp>

#include "compute/core/geometry.h"
#include "compute/core/to_glm.h"

namespace seamline {
namespace {

using kernels::kPi;
using kernels::Surface;

kernels::Vec2<float> narrow(double x, double y) {
  return {static_cast<float>(x), static_cast<float>(y)};
}

kernels::Vec3<float> narrow(const glm::vec3& v) {
  return {v.x, v.y, v.z};
}

/// The pixels after which a frame comes round to where it began; 0 if it never does.
float period_of(const kernels::View<float>& frame) {
  const bool turns = frame.projection == Projection::equirect || frame.projection == Projection::cylindrical;
  return turns ? static_cast<float>(2 * kPi / frame.scale.x) : 0;
}

}  // namespace

kernels::View<float> panorama_view(const Output& output, Rational time) {
  return view_geometry<float>({}, output, time);
}

kernels::PlacedOverlay place_overlay(const Overlay& overlay, Size picture, Rational time,
                                     const kernels::View<float>& frame) {
  kernels::PlacedOverlay placed{.picture = {.width = picture.width, .height = picture.height},
                                .opacity = static_cast<float>(overlay.opacity.at(time))};
  double width = glm::radians(overlay.width_degrees.at(time));
  double roll = glm::radians(overlay.place.roll_degrees.at(time));
  const double shape = static_cast<double>(picture.height) / picture.width;
  switch (overlay.kind) {
    case OverlayKind::sticker: {
      const glm::dmat3 turn = rotation_of(overlay.place, time);
      placed.own_from_panorama = {narrow(turn[0]), narrow(turn[1]), narrow(turn[2])};
      width = 2 * std::tan(width / 2);
      roll = 0;
      break;
    }
    case OverlayKind::layer: {
      constexpr double kSlack = 1e-5;
      const double latitude = -glm::radians(overlay.place.pitch_degrees.at(time));
      placed.surface = Surface::panorama;
      placed.middle = narrow(glm::radians(std::remainder(overlay.place.yaw_degrees.at(time), 360)), latitude);
      placed.period = static_cast<float>(2 * kPi);
      const bool level = std::cos(roll) > 1 - kSlack * kSlack;
      placed.picture.wraps = level && width > 2 * kPi - kSlack;
      placed.reaches_zenith = level && latitude - width * shape / 2 < kSlack - kPi / 2;
      placed.reaches_nadir = level && latitude + width * shape / 2 > kPi / 2 - kSlack;
      break;
    }
    case OverlayKind::caption:
      placed.surface = Surface::output;
      placed.middle = narrow((frame.width - 1) / 2.0 + overlay.offset.x * frame.width,
                             (frame.height - 1) / 2.0 + overlay.offset.y * frame.height);
      placed.period = period_of(frame);
      width = overlay.width_fraction * frame.width;
      break;
  }
  const double cosine = std::cos(roll);
  const double sine = std::sin(roll);
  placed.axis = narrow(cosine * picture.width / width, sine * picture.width / width);
  placed.extent = narrow((std::abs(cosine) + std::abs(sine) * shape) * width / 2,
                         (std::abs(sine) + std::abs(cosine) * shape) * width / 2);
  return placed;
}

std::optional<glm::dvec3> direction_of(const kernels::PlacedOverlay& overlay,
                                       const kernels::View<float>& frame, glm::vec2 point) {
  const kernels::Vec2<float> along = overlay.axis * (0.5F / dot(overlay.axis, overlay.axis));
  const kernels::Vec2<float> at =
      overlay.middle + along * (point.x * static_cast<float>(overlay.picture.width)) +
      kernels::Vec2<float>{-along.y, along.x} * (point.y * static_cast<float>(overlay.picture.height));
  if (overlay.surface == Surface::tangent)
    return to_glm(transposed(overlay.own_from_panorama) * normalised(kernels::Vec3<float>{at.x, at.y, 1}));
  if (overlay.surface == Surface::panorama) {
    if (std::abs(at.y) > kPi / 2 + 1e-5) return std::nullopt;
    return glm::dvec3{std::cos(at.y) * std::sin(at.x), std::sin(at.y), std::cos(at.y) * std::cos(at.x)};
  }
  kernels::Vec3<float> direction;
  return !is_cube(frame.projection) && view_direction(frame, at, direction) ? std::optional(to_glm(direction))
                                                                            : std::nullopt;
}

std::optional<glm::vec2> point_of(kernels::PlacedOverlay overlay, const kernels::View<float>& frame,
                                  const glm::dvec3& direction) {
  if (overlay.surface == Surface::output) overlay.surface = Surface::frame;
  kernels::Vec2<float> point;
  if (!overlay.locate(frame, {.direction = narrow(direction)}, point)) return std::nullopt;
  point = overlay.in_texels(point - overlay.middle) * 2.0F;
  return glm::vec2(point.x, point.y) / glm::vec2(overlay.picture.width, overlay.picture.height);
}

std::optional<Point> place_in_frame(const kernels::View<float>& frame, const glm::dvec3& direction) {
  kernels::Vec2<float> pixel;
  if (!view_pixel(frame, narrow(direction), pixel)) return std::nullopt;
  return Point{(pixel.x + 0.5) / frame.width - 0.5, (pixel.y + 0.5) / frame.height - 0.5};
}

void view_from_elsewhere(kernels::PlacedOverlay& caption, const kernels::View<float>& frame) {
  constexpr int kSteps = 8;
  constexpr float kMargin = 1.15F;
  caption.surface = Surface::frame;
  const std::optional<glm::dvec3> middle = direction_of(caption, frame, {});
  if (middle) caption.own_from_panorama.z = narrow(*middle);
  for (int y = -kSteps; y <= kSteps; ++y) {
    for (int x = -kSteps; x <= kSteps; ++x) {
      const auto direction = direction_of(caption, frame, glm::vec2(x, y) / static_cast<float>(kSteps));
      const float angle =
          middle && direction ? angle_between(narrow(*middle), narrow(*direction)) : static_cast<float>(kPi);
      caption.cone = std::max(caption.cone, kMargin * angle);
    }
  }
}

Overlay nadir_patch(const std::filesystem::path& file) {
  return {.file = file, .place = {.pitch_degrees = -90.0}, .width_degrees = 45.0};
}

}  // namespace seamline
