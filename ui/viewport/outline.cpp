#include "ui/viewport/outline.h"

#include <algorithm>
#include <cmath>
#include <glm/glm.hpp>

#include "compute/core/geometry.h"
#include "ui/viewport/stage.h"

namespace seamline {
namespace {

constexpr int kRimPoints = 192;

/// Turns places in a camera's picture, counted from its corner, into rays of the panorama.
class Sight {
 public:
  Sight(const Project& project, int camera, Rational time)
      : geometry_(camera_geometry(project, camera, time)), horizon_(panorama_from_rig(project, time)) {}

  [[nodiscard]] std::optional<glm::dvec3> ray(glm::dvec2 place) const {
    const auto direction = unproject(geometry_, {place.x - 0.5, place.y - 0.5});
    if (!direction) return std::nullopt;
    return horizon_ * glm::dvec3(direction->x, direction->y, direction->z);
  }

  /// The last ray on the way to `place`, for a lens that ends inside its picture.
  [[nodiscard]] std::optional<glm::dvec3> last_ray(glm::dvec2 inside, glm::dvec2 place) const {
    if (const auto whole_way = ray(place)) return whole_way;
    for (int i = 0; i < 14; ++i) {
      const glm::dvec2 half_way = (inside + place) / 2.0;
      (ray(half_way) ? inside : place) = half_way;
    }
    return ray(inside);
  }

 private:
  kernels::Camera<double> geometry_;
  glm::dmat3 horizon_;
};

std::vector<glm::dvec2> along(const std::vector<glm::dvec2>& corners, int steps_per_side) {
  std::vector<glm::dvec2> places;
  for (std::size_t i = 0; i < corners.size(); ++i) {
    for (int step = 0; step < steps_per_side; ++step) {
      places.push_back(glm::mix(corners[i], corners[(i + 1) % corners.size()], 1.0 * step / steps_per_side));
    }
  }
  return places;
}

std::vector<glm::dvec2> around(std::span<const Point> pixels) {
  std::vector<glm::dvec2> corners;
  for (const Point& point : pixels) corners.emplace_back(point.x + 0.5, point.y + 0.5);
  return along(corners, 1 + kRimPoints / static_cast<int>(corners.size() + 1));
}

std::vector<glm::dvec2> rim_of(const Camera& camera) {
  const Box crop = crop_box(camera);
  std::vector<glm::dvec2> places;
  if (camera.crop.shape == CropShape::circle) {
    for (int i = 0; i < kRimPoints; ++i) {
      const double angle = 2 * kernels::kPi * i / kRimPoints;
      places.push_back(crop.at(0.5 + 0.5 * glm::dvec2(std::cos(angle), std::sin(angle))));
    }
  } else {
    places = along({crop.at({0, 0}), crop.at({1, 0}), crop.at({1, 1}), crop.at({0, 1})}, kRimPoints / 4);
  }
  for (glm::dvec2& place : places) place = glm::clamp(place, glm::dvec2(0), vector_of(camera.size));
  return places;
}

bool has_keys(const Orientation& orientation) {
  return !orientation.yaw_degrees.keys().empty() || !orientation.pitch_degrees.keys().empty() ||
         !orientation.roll_degrees.keys().empty();
}

/// Halves an arc until its pieces are short on the screen. One that stays long crosses a cut.
void trace_arc(const glm::dvec3& from, const glm::dvec3& to, const ViewCamera& view, int halvings_left,
               std::vector<QPolygonF>& lines) {
  constexpr double kLongestPiece = 12;
  const auto a = view.point_of(from);
  const auto b = view.point_of(to);
  if (!a && !b) return;
  if (a && b) {
    const glm::dvec2 low = glm::min(*a, *b);
    const glm::dvec2 high = glm::max(*a, *b);
    if (high.x < 0 || high.y < 0 || low.x > view.size().x || low.y > view.size().y) return;
    if (glm::distance(*a, *b) < kLongestPiece) {
      const QPointF start(a->x, a->y);
      if (lines.empty() || lines.back().back() != start) lines.emplace_back() << start;
      lines.back() << QPointF(b->x, b->y);
      return;
    }
  }
  if (halvings_left == 0) return;
  const glm::dvec3 middle = glm::normalize(from + to);
  trace_arc(from, middle, view, halvings_left - 1, lines);
  trace_arc(middle, to, view, halvings_left - 1, lines);
}

}  // namespace

std::vector<Outline> outlines_of(const Project& project, Rational time) {
  std::vector<Outline> outlines;
  for (int i = 0; i < std::ssize(project.cameras); ++i) {
    const Camera& camera = project.cameras[i];
    if (!camera.enabled) continue;
    const Sight sight(project, i, time);
    const glm::dvec2 middle = crop_box(camera).at({0.5, 0.5});
    const auto loop_of = [&](const std::vector<glm::dvec2>& places) {
      Loop loop;
      for (const glm::dvec2 place : places) loop.push_back(sight.last_ray(middle, place));
      return loop;
    };
    Outline outline{i, sight.ray(middle), loop_of(rim_of(camera))};
    for (const PolygonMask& mask : camera.masks) outline.masks.push_back(loop_of(around(mask.points)));
    outlines.push_back(std::move(outline));
  }
  return outlines;
}

bool outlines_move(const Project& project) {
  return has_keys(project.horizon) || has_keys(project.stabilisation.correction) ||
         !project.stitch_distance_metres.keys().empty() ||
         std::ranges::any_of(project.cameras, has_keys, &Camera::orientation);
}

std::vector<QPolygonF> trace(const Loop& loop, const ViewCamera& view) {
  std::vector<QPolygonF> lines;
  for (std::size_t i = 0; i < loop.size(); ++i) {
    const auto& next = loop[(i + 1) % loop.size()];
    if (loop[i] && next && glm::dot(*loop[i], *next) > 0) trace_arc(*loop[i], *next, view, 10, lines);
  }
  return lines;
}

QPainterPath path_in_view(const Stage& stage, int camera, std::span<const Point> corners) {
  QPainterPath path;
  if (stage.view.mode() == ViewMode::sources) {
    QPolygonF polygon;
    for (const Point& corner : corners) {
      if (const auto point = stage.point_of(camera, corner)) polygon << QPointF(point->x, point->y);
    }
    path.addPolygon(polygon);
    path.closeSubpath();
    return path;
  }
  const Sight sight(stage.project, camera, stage.time);
  Loop loop;
  for (const glm::dvec2 place : around(corners)) loop.push_back(sight.ray(place));
  for (const QPolygonF& line : trace(loop, stage.view)) path.addPolygon(line);
  return path;
}

}  // namespace seamline
