#include "ui/masks_panel/seam_tool.h"

#include <QPainter>
#include <algorithm>
#include <cmath>
#include <glm/glm.hpp>

#include "compute/core/geometry.h"
#include "ui/viewport/ink.h"
#include "ui/widgets/theme.h"

namespace seamline {
namespace {

constexpr double kDegree = kernels::kPi / 180;

/// From a unit vector along a great circle, by a tangent as long as the way.
Vector travel(const Vector& from, const Vector& step) {
  const double angle = length(step);
  return angle == 0 ? from : normalised(from * std::cos(angle) + step * (std::sin(angle) / angle));
}

/// The inverse.
Vector step_between(const Vector& from, const Vector& to) {
  const Vector aside = to - from * dot(from, to);
  return length(aside) < 1e-12 ? Vector() : normalised(aside) * angle_between(from, to);
}

int owner_at(const Stage& stage, const Vector& direction) {
  const auto seen = camera_at(stage.project, stage.time, direction);
  return seen ? seen->camera : -1;
}

}  // namespace

std::optional<SeamTool::Handle> SeamTool::handle_near(const Stage& stage, glm::dvec2 point) const {
  const auto aim = aim_at(stage, point);
  const auto beside = aim ? direction_at(stage, aim->camera, point + glm::dvec2(0.7)) : std::nullopt;
  const int here = aim ? owner_at(stage, aim->direction) : -1;
  if (!beside || here < 0) return std::nullopt;
  const Vector middle = aim->direction;
  const Vector pixel = step_between(middle, *beside);
  const Vector turned = cross(middle, pixel);

  // On a ring that crosses a seam, the other camera's spokes point across it on average.
  constexpr int kSpokes = 12;
  for (const double radius : {12.0, 28.0}) {
    int other = -1;
    Vector across;
    for (int spoke = 0; spoke < kSpokes; ++spoke) {
      const double angle = 2 * kernels::kPi * spoke / kSpokes;
      const Vector step = (pixel * std::cos(angle) + turned * std::sin(angle)) * radius;
      const int owner = owner_at(stage, travel(middle, step));
      if (owner == here || owner < 0 || (other >= 0 && owner != other)) continue;
      other = owner;
      across = across + step;
    }
    if (length(across) < length(pixel)) continue;
    const Vector reach = normalised(across) * (radius * length(pixel));
    std::array<double, 2> ends{0, 1};
    for (int i = 0; i < 5; ++i) {
      const double half_way = (ends[0] + ends[1]) / 2;
      ends[owner_at(stage, travel(middle, reach * half_way)) == here ? 0 : 1] = half_way;
    }
    const Vector at = travel(middle, reach * ((ends[0] + ends[1]) / 2));
    return Handle{at, normalised(reach - at * dot(at, reach)), {here, other}, aim->camera};
  }
  return std::nullopt;
}

void SeamTool::hover(const Stage& stage, const std::optional<Pointer>& pointer) {
  MaskTool::hover(stage, pointer);
  handle_ = pointer ? handle_near(stage, pointer->point) : std::nullopt;
  if (handle_) dragged_to_ = handle_->at;
  at_rim_ = false;
}

bool SeamTool::begin(const Stage& stage, const Pointer& pointer) {
  hover(stage, pointer);
  if (handle_) start_step(stage);
  return handle_.has_value();
}

void SeamTool::drag(const Stage& stage, const Pointer& pointer) {
  if (!handle_ || !in_step()) return;
  const auto target = direction_at(stage, handle_->source_camera, pointer.point);
  if (!target) return;
  const Vector start = handle_->at;
  const Vector wanted = step_between(start, *target);
  const bool forwards = dot(wanted, handle_->normal) > 0;
  const Vector ahead = handle_->normal * (forwards ? 1.0 : -1.0);
  const int behind_camera = handle_->cameras[forwards ? 0 : 1];
  const int ahead_camera = handle_->cameras[forwards ? 1 : 0];
  // The two cameras' paint stays this far from the seam, to leave room for the feather.
  const double feather = stage.project.blend == Blend::hard ? 0 : stage.project.feather_degrees;
  const double gap = std::clamp(feather / 2, 0.5, 6.0) * kDegree;

  constexpr int kTries = 64;
  Vector step = wanted;
  at_rim_ = false;
  for (int left = kTries - 1; left >= 0; --left) {
    if (pixel_seeing(stage.project, behind_camera, step_time(), travel(start, step + ahead * kDegree))) break;
    step = wanted * (1.0 * left / kTries);
    at_rim_ = true;
  }
  dragged_to_ = travel(start, step);

  const double depth = dot(step, ahead);
  const Vector along = cross(start, ahead);
  const double half_width = std::max(easel().size_degrees * kDegree, 1.5 * length(step));
  const double foot = gap + kDegree;
  Mark swept{behind_camera, Brush::include, {}, true, step_hold()};
  constexpr int kHalfPoints = 12;
  for (int i = -kHalfPoints; i <= kHalfPoints; ++i) {
    const double side = 1.0 * i / kHalfPoints;
    const double bell = (1 + std::cos(kernels::kPi * side)) / 2;
    const Vector place =
        along * (side * half_width + bell * dot(step, along)) + ahead * (bell * (depth - gap + foot) - foot);
    swept.dabs.push_back({travel(start, place), 0.05 * kDegree});
  }
  // One straight side would bow differently in each camera's picture, and miss paint that it should replace.
  for (int i = kHalfPoints - 1; i > -kHalfPoints; --i) {
    const Vector place = along * (half_width * i / kHalfPoints) - ahead * foot;
    swept.dabs.push_back({travel(start, place), 0.05 * kDegree});
  }
  constexpr double kPin = 0.4 * kDegree;
  const Mark cleared{.dabs = {{dragged_to_, gap}}, .hold = step_hold()};
  const Mark pin{
      ahead_camera, Brush::include, {{travel(start, step + ahead * (gap + kPin)), kPin}}, false, step_hold()};
  add_paint(tr("Drag Seam"), [&](Project& project) {
    if (depth < 0.2 * kDegree) return;
    erase_mark(project, step_time(), cleared, Brush::include);
    paint_mark(project, step_time(), swept);
    paint_mark(project, step_time(), pin);
  });
}

Qt::CursorShape SeamTool::cursor() const {
  return in_step() ? Qt::ClosedHandCursor : handle_ ? Qt::OpenHandCursor : Qt::ArrowCursor;
}

QString SeamTool::usage() const {
  if (at_rim_) return tr("The overlap ends here");
  return tr("Drag a seam across its overlap  ·  [ ] set how much of it follows");
}

void SeamTool::paint(QPainter& painter, const Stage& stage) const {
  const auto cameras = static_cast<int>(stage.project.cameras.size());
  if (!handle_ || std::max({handle_->source_camera, handle_->cameras[0], handle_->cameras[1]}) >= cameras)
    return;
  const auto shown = [&](const Vector& direction) -> std::optional<glm::dvec2> {
    if (stage.view.mode() != ViewMode::sources) return stage.point_of(direction);
    const auto pixel = pixel_seeing(stage.project, handle_->source_camera, stage.time, direction);
    return pixel ? stage.point_of(handle_->source_camera, *pixel) : std::nullopt;
  };
  const auto point = shown(dragged_to_);
  const auto past = shown(travel(dragged_to_, handle_->normal * 1e-4));
  if (!point || !past || *point == *past) return;
  const glm::dvec2 across = 30.0 * glm::normalize(*past - *point);
  QPainterPath bar(to_qt(*point - across));
  bar.lineTo(to_qt(*point + across));
  draw_line(painter, bar, theme::kText, 1.5);
  draw_badge(painter, to_qt(*point - across), handle_->cameras[0], true);
  draw_badge(painter, to_qt(*point + across), handle_->cameras[1], true);
  painter.setPen(QPen(theme::kCanvas, 1));
  painter.setBrush(Qt::white);
  painter.drawEllipse(to_qt(*point), 4.5, 4.5);
}

}  // namespace seamline
