#include "ui/viewport/steering.h"

#include <cmath>
#include <glm/glm.hpp>
#include <utility>

#include "app/document/edits/reframe_edits.h"
#include "app/preview/preview.h"
#include "render/view_camera.h"
#include "ui/viewport/viewport.h"

namespace seamline {
namespace {

/// The degrees from the middle of the view to a place on its middle row.
double angle_at(const ViewCamera& view, double offset) {
  const glm::dvec3 middle = view.ray_in(0, view.size() / 2.0);
  const glm::dvec3 ray = view.ray_in(0, view.size() / 2.0 + glm::dvec2(offset, 0));
  return std::copysign(glm::degrees(std::atan2(glm::length(glm::cross(middle, ray)), glm::dot(middle, ray))),
                       offset);
}

}  // namespace

Steering::Steering(Viewport& viewport, const Preview& preview) : viewport_(viewport), preview_(preview) {
  wheel_rest_.setSingleShot(true);
  wheel_rest_.setInterval(std::chrono::milliseconds(300));
  QObject::connect(&wheel_rest_, &QTimer::timeout, &wheel_rest_, [this] {
    if (!dragging_) finish();
  });
}

void Steering::steer(const QString& step, const std::function<void(Aim&)>& change) {
  if (!preview_.project() || preview_.project()->cameras.empty()) return;
  if (!std::exchange(begun_, true)) emit viewport_.gesture_began();
  emit viewport_.edit_requested(step, [change, time = preview_.time()](Project& project) {
    Aim aim = aim_of(project, time);
    change(aim);
    set_aim(project, time, aim);
  });
}

void Steering::drag(glm::dvec2 from, glm::dvec2 to, bool rolls) {
  dragging_ = true;
  const ViewCamera view = viewport_.view();
  const glm::dvec2 before = from - view.size() / 2.0;
  const glm::dvec2 after = to - view.size() / 2.0;
  steer(Viewport::tr("Aim the virtual camera"), [=](Aim& aim) {
    if (rolls) {
      aim.roll -= glm::degrees(std::atan2(before.x * after.y - before.y * after.x, glm::dot(before, after)));
      return;
    }
    const double cosine = std::cos(glm::radians(aim.roll));
    const double sine = std::sin(glm::radians(aim.roll));
    const auto angles = [&](glm::dvec2 offset) {
      return glm::dvec2(angle_at(view, cosine * offset.x - sine * offset.y),
                        angle_at(view, sine * offset.x + cosine * offset.y));
    };
    // A little planet would spin too fast to follow.
    const glm::dvec2 turn = (angles(after) - angles(before)) * (1 - view.curvature() / 2);
    aim.yaw -= turn.x;
    aim.pitch += turn.y;
  });
}

void Steering::zoom(double factor) {
  steer(Viewport::tr("Zoom the virtual camera"), [factor](Aim& aim) {
    // Steps of nearly even magnification, from a long lens to a little planet.
    aim.fov = 4 * glm::degrees(std::atan(std::tan(glm::radians(aim.fov) / 4) / factor));
  });
  wheel_rest_.start();
}

void Steering::look_at(double yaw_degrees, double pitch_degrees) {
  steer(Viewport::tr("Aim the virtual camera"), [=](Aim& aim) {
    aim.yaw = yaw_degrees;
    aim.pitch = pitch_degrees;
  });
  finish();
}

void Steering::reset() {
  finish();
  steer(Viewport::tr("Reset the virtual camera"), [](Aim& aim) { aim = {}; });
  finish();
}

void Steering::finish() {
  wheel_rest_.stop();
  dragging_ = false;
  if (std::exchange(begun_, false)) emit viewport_.gesture_ended();
}

QString Steering::hint() {
  return Viewport::tr("Drag to aim  ·  Shift rolls  ·  The wheel zooms  ·  Double-click to centre");
}

}  // namespace seamline
