#include "ui/calibrate_panel/horizon_tool.h"

#include <QPainter>
#include <glm/glm.hpp>

#include "app/document/document.h"
#include "app/document/edits/camera_edits.h"
#include "compute/core/geometry.h"
#include "ui/viewport/ink.h"
#include "ui/viewport/outline.h"
#include "ui/widgets/theme.h"

namespace seamline {
namespace {

constexpr int kPieceDegrees = 5;

std::optional<glm::dvec3> ray_at(const Stage& stage, glm::dvec2 point) {
  const auto ray = stage.view.mode() == ViewMode::sources ? std::nullopt : stage.view.ray_at(point);
  return ray ? std::optional(glm::normalize(*ray)) : std::nullopt;
}

glm::dvec3 ray_towards(double yaw_degrees, double pitch_degrees) {
  return turned_to(glm::radians(glm::dvec2(yaw_degrees, pitch_degrees)))[2];
}

Loop level_line(int pitch_degrees) {
  Loop loop;
  for (int yaw = 0; yaw < 360; yaw += kPieceDegrees)
    loop.emplace_back(ray_towards(yaw + 0.01, pitch_degrees));
  return loop;
}

Loop upright_line(int yaw_degrees) {
  Loop loop{std::nullopt};
  for (int pitch = -75; pitch <= 75; pitch += kPieceDegrees)
    loop.emplace_back(ray_towards(yaw_degrees, pitch));
  return loop;
}

}  // namespace

HorizonTool::HorizonTool(Document& document, QObject* parent) : ViewportTool(parent), document_(document) {}

bool HorizonTool::press(const Stage& stage, const Pointer& pointer) {
  const auto ray = ray_at(stage, pointer.point);
  if (!ray) return false;
  hold_ = {pointer.point, *ray, rotation_of(stage.project.horizon, stage.time)};
  document_.begin_gesture();
  return true;
}

void HorizonTool::drag(const Stage& stage, const Pointer& pointer) {
  constexpr double kSlack = 3;
  const auto ray = ray_at(stage, pointer.point);
  if (!hold_ || !ray || (!hold_->moved && glm::distance(pointer.point, hold_->point) < kSlack)) return;
  hold_->moved = true;
  if (pointer.modifiers.testFlag(Qt::ShiftModifier)) {
    if (const auto axis = ray_at(stage, stage.view.size() / 2.0))
      turn_to(Document::tr("Horizon"), roll_between(hold_->ray, *ray, *axis) * hold_->horizon);
    return;
  }
  const glm::dvec2 from = bearing_of(hold_->ray);
  glm::dvec2 to = bearing_of(*ray);
  if (pointer.modifiers.testFlag(Qt::ControlModifier)) {
    const int still =
        std::abs(std::remainder(to.x - from.x, 2 * kernels::kPi)) > std::abs(to.y - from.y) ? 1 : 0;
    to[still] = from[still];
  }
  turn_to(Document::tr("Horizon"), turned_to(to) * glm::transpose(turned_to(from)) * hold_->horizon);
}

void HorizonTool::release() {
  hold_.reset();
  document_.end_gesture();
}

bool HorizonTool::double_click(const Stage& stage, const Pointer& pointer) {
  const auto ray = ray_at(stage, pointer.point);
  if (!ray) return false;
  turn_to(Document::tr("Choose the front"),
          turned_to({-bearing_of(*ray).x, 0}) * rotation_of(stage.project.horizon, stage.time));
  return true;
}

void HorizonTool::turn_to(const QString& step, const glm::dmat3& horizon) {
  document_.edit(step, [&](Project& project) { set_rotation(project.horizon, document_.time(), horizon); });
}

Qt::CursorShape HorizonTool::cursor() const {
  return hold_ ? Qt::ClosedHandCursor : Qt::OpenHandCursor;
}

QString HorizonTool::hint() const {
  return Document::tr(
      "Drag the horizon onto the line  ·  Shift rolls  ·  Ctrl keeps to one way  ·  Double-click the front");
}

void HorizonTool::paint(QPainter& painter, const Stage& stage) const {
  if (stage.view.mode() == ViewMode::sources) return;
  const auto draw = [&](const Loop& loop, const QColor& colour, double width) {
    QPainterPath path;
    for (const QPolygonF& line : trace(loop, stage.view)) path.addPolygon(line);
    draw_line(painter, path, colour, width);
  };
  constexpr QColor kGrid{255, 255, 255, 110};
  const int step = stage.view.mode() == ViewMode::look_around ? 15 : 30;
  for (int yaw = step; yaw < 360; yaw += step) draw(upright_line(yaw), kGrid, 1);
  for (const int pitch : {-60, -30, 30, 60}) draw(level_line(pitch), kGrid, 1);
  draw(upright_line(0), theme::kAccent, 1);
  draw(level_line(0), theme::kAccent, 2);
  if (const auto front = stage.view.point_of({0, 0, 1}))
    draw_caption(painter, QRectF(to_qt(*front), QSizeF(120, 0)), Document::tr("Front"));
}

}  // namespace seamline
