#include "app/document/edits/point_edits.h"

#include <algorithm>
#include <cmath>
#include <glm/gtc/quaternion.hpp>

#include "app/document/edits/mask_edits.h"
#include "compute/core/geometry.h"
#include "compute/core/to_glm.h"

namespace seamline {

CameraSight::CameraSight(const Project& project, int camera, Rational time)
    : geometry_(camera_geometry(project, camera, time)),
      size_(project.cameras[camera].size),
      crop_(project.cameras[camera].crop) {}

std::optional<Vector> CameraSight::direction_of(Point pixel) const {
  return holds(pixel) ? unproject(geometry_, pixel) : std::nullopt;
}

std::optional<Point> CameraSight::pixel_of(const Vector& direction) const {
  Point pixel;
  return kernels::project(geometry_, direction, pixel) && holds(pixel) ? std::optional(pixel) : std::nullopt;
}

bool CameraSight::holds(Point pixel) const {
  return in_picture(size_, crop_, pixel);
}

std::vector<int> points_between(const Project& project, int camera, int other) {
  std::vector<int> indices;
  for (int i = 0; i < std::ssize(project.control_points); ++i) {
    const ControlPoint& point = project.control_points[i];
    if (std::minmax(point.first.camera, point.second.camera) == std::minmax(camera, other))
      indices.push_back(i);
  }
  return indices;
}

std::optional<Point> predict_partner(const Project& project, Rational time, const Sighting& seen, int other) {
  const CameraSight here(project, seen.camera, time);
  const CameraSight there(project, other, time);
  const auto direction = here.direction_of(seen.pixel);
  if (!direction) return std::nullopt;
  glm::dquat correction(1, 0, 0, 0);
  double nearest = -1;
  for (const int index : points_between(project, seen.camera, other)) {
    const auto from = here.direction_of(pixel_in(project.control_points[index], seen.camera));
    const auto to = there.direction_of(pixel_in(project.control_points[index], other));
    if (!from || !to || dot(*from, *direction) <= nearest) continue;
    nearest = dot(*from, *direction);
    correction = glm::normalize(glm::dquat(to_glm(*from), to_glm(*to)));
  }
  const glm::dvec3 corrected = correction * to_glm(*direction);
  return there.pixel_of({corrected.x, corrected.y, corrected.z});
}

void move_point(Project& project, int point, const Sighting& to) {
  ControlPoint& moved = project.control_points.at(point);
  const Size size = project.cameras.at(to.camera).size;
  pixel_in(moved, to.camera) = {std::clamp(to.pixel.x, -0.5, size.width - 0.5),
                                std::clamp(to.pixel.y, -0.5, size.height - 0.5)};
  moved.origin = PointOrigin::user;
}

void remove_points(Project& project, std::vector<int> points) {
  std::ranges::sort(points, std::greater());
  for (const int point : points) project.control_points.erase(project.control_points.begin() + point);
}

}  // namespace seamline
