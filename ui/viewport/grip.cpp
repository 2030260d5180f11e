#include "ui/viewport/grip.h"

#include <QCoreApplication>
#include <algorithm>
#include <cmath>
#include <glm/gtc/quaternion.hpp>

#include "app/document/edits/camera_edits.h"
#include "compute/core/geometry.h"
#include "compute/core/to_glm.h"

namespace seamline {
namespace {

constexpr double kReach = 7;         ///< Of a rim, in the view's pixels.
constexpr double kSmallestCrop = 8;  ///< In the camera's pixels.

/// From the camera's own position to what a point shows.
std::optional<glm::dvec3> sight_line(const Stage& stage, int camera, glm::dvec2 point) {
  auto place = stage.direction_at(point);
  if (!place) return std::nullopt;
  const auto geometry = camera_geometry(stage.project, camera, stage.time);
  if (geometry.planar) {
    const double along = glm::dot(*place, to_glm(geometry.plane_normal));
    if (along <= 0) return std::nullopt;
    *place /= along;
  }
  return glm::normalize(*place - to_glm(geometry.offset));
}

/// The shortest turn between unit vectors.
glm::dmat3 turn_between(const glm::dvec3& from, const glm::dvec3& to) {
  return glm::mat3_cast(glm::normalize(glm::dquat(from, to)));
}

Qt::CursorShape resize_cursor(glm::dvec2 outward) {
  constexpr double kTanOfSixteenthTurn = 0.414;
  if (std::abs(outward.y) < kTanOfSixteenthTurn * std::abs(outward.x)) return Qt::SizeHorCursor;
  if (std::abs(outward.x) < kTanOfSixteenthTurn * std::abs(outward.y)) return Qt::SizeVerCursor;
  return outward.x * outward.y > 0 ? Qt::SizeFDiagCursor : Qt::SizeBDiagCursor;
}

/// In the camera's pixels, from its picture's corner.
glm::dvec2 place_in(const Stage& stage, int camera, glm::dvec2 point) {
  const Box picture = stage.picture_of(camera);
  return (point - picture.origin) / picture.size * vector_of(stage.project.cameras[camera].size);
}

std::optional<Grip> grip_circle(const Stage& stage, int camera, glm::dvec2 point, bool rim) {
  const Box box = stage.crop_of(camera);
  const glm::dvec2 outward = point - box.at({0.5, 0.5});
  const double radii = glm::length(2.0 * outward / box.size);
  if (rim ? std::abs(radii - 1) * box.size.x / 2 > kReach : radii > 1) return std::nullopt;

  const auto move = [=, start = place_in(stage, camera, point), before = stage.project.cameras[camera]](
                        Camera& moved, const Stage& now, glm::dvec2 to) {
    Circle circle = crop_circle(before);
    const glm::dvec2 centre(circle.x, circle.y);
    const glm::dvec2 place = place_in(now, camera, to);
    if (rim) {
      circle.radius += glm::distance(place, centre) - glm::distance(start, centre);
      circle.radius = std::max(circle.radius, kSmallestCrop);
    } else {
      circle.x = std::clamp<double>(centre.x + place.x - start.x, 0, before.size.width);
      circle.y = std::clamp<double>(centre.y + place.y - start.y, 0, before.size.height);
    }
    moved = before;
    set_crop_circle(moved, circle);
  };
  return rim ? Grip{camera, resize_cursor(outward), QCoreApplication::translate("Viewport", "Resize Crop"),
                    move}
             : Grip{camera, Qt::SizeAllCursor, QCoreApplication::translate("Viewport", "Move Crop"), move};
}

std::optional<Grip> grip_rectangle(const Stage& stage, int camera, glm::dvec2 point, bool rim) {
  const Box box = stage.crop_of(camera);
  const double margin = rim ? kReach : 0;
  if (!Box{box.origin - margin, box.size + 2 * margin}.contains(point)) return std::nullopt;
  const auto held = [&](glm::dvec2 corner) {
    return rim ? glm::dvec2(glm::lessThan(glm::abs(point - corner), glm::dvec2(kReach))) : glm::dvec2(1);
  };
  // 1 for each side that moves.
  const glm::dvec2 low_held = held(box.origin);
  const glm::dvec2 high_held = held(box.at({1, 1}));
  if (low_held + high_held == glm::dvec2(0)) return std::nullopt;

  const auto move = [=, start = place_in(stage, camera, point),
                     before = crop_box(stage.project.cameras[camera])](Camera& moved, const Stage& now,
                                                                       glm::dvec2 to) {
    const glm::dvec2 step = glm::round(place_in(now, camera, to) - start);
    glm::dvec2 low = before.origin + step * low_held;
    glm::dvec2 high = before.at({1, 1}) + step * high_held;
    const glm::dvec2 lack = glm::max(kSmallestCrop - (high - low), 0.0);
    low -= lack * low_held;
    high += lack * high_held;
    moved.crop = {CropShape::rectangle, low.x, high.x, low.y, high.y};
  };
  return rim ? Grip{camera, resize_cursor(high_held - low_held),
                    QCoreApplication::translate("Viewport", "Resize Crop"), move}
             : Grip{camera, Qt::SizeAllCursor, QCoreApplication::translate("Viewport", "Move Crop"), move};
}

std::optional<Grip> grip_crop_of(const Stage& stage, int camera, glm::dvec2 point, bool rim) {
  const Box picture = stage.picture_of(camera);
  if (picture.empty() || !Box{picture.origin - kReach, picture.size + 2 * kReach}.contains(point)) {
    return std::nullopt;
  }
  switch (stage.project.cameras[camera].crop.shape) {
    case CropShape::circle: return grip_circle(stage, camera, point, rim);
    case CropShape::rectangle: return grip_rectangle(stage, camera, point, rim);
    case CropShape::none: break;
  }
  return std::nullopt;
}

}  // namespace

std::optional<Grip> grip_camera(const Stage& stage, glm::dvec2 point, int selected, bool rolls) {
  const auto seen = stage.camera_at(point, selected);
  if (!seen) return std::nullopt;
  const int camera = seen->camera;
  const auto from = sight_line(stage, camera, point);
  if (!from) return std::nullopt;
  const glm::dmat3 before = rotation_of(stage.project.cameras[camera].orientation, stage.time);
  return Grip{camera, Qt::SizeAllCursor,
              QCoreApplication::translate("Viewport", rolls ? "Roll Camera" : "Move Camera"),
              [=, time = stage.time](Camera& moved, const Stage& now, glm::dvec2 to_point) {
                const auto to = sight_line(now, camera, to_point);
                if (!to) return;
                const glm::dmat3 turn =
                    rolls ? roll_between(*from, *to, before[2]) : turn_between(*from, *to);
                set_rotation(moved.orientation, time, turn * before);
                moved.provenance = Provenance::given;
              }};
}

std::optional<Grip> grip_crop(const Stage& stage, glm::dvec2 point, int selected) {
  const auto count = static_cast<int>(stage.project.cameras.size());
  for (const bool rim : {true, false}) {
    for (int i = 0; i < count; ++i) {
      if (auto grip = grip_crop_of(stage, (std::max(selected, 0) + i) % count, point, rim)) return grip;
    }
  }
  return std::nullopt;
}

}  // namespace seamline
