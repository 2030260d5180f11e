#include "ui/viewport/stage.h"

#include <QColor>
#include <QCoreApplication>
#include <cmath>
#include <glm/glm.hpp>
#include <limits>

#include "compute/core/camera_list.h"
#include "compute/core/geometry.h"
#include "compute/core/to_glm.h"

namespace seamline {
namespace {

/// Of the cameras that share the picture under the point, the one whose crop has it nearest its middle.
std::optional<CameraPixel> camera_in_sources(const Stage& stage, glm::dvec2 point) {
  std::optional<CameraPixel> found;
  double nearest = std::numeric_limits<double>::infinity();
  for (int i = 0; i < std::ssize(stage.project.cameras); ++i) {
    const Box picture = stage.picture_of(i);
    const double distance = glm::distance(point, stage.crop_of(i).at({0.5, 0.5}));
    if (!picture.contains(point) || distance >= nearest) continue;
    nearest = distance;
    if (const auto pixel = stage.pixel_at(i, point)) found = {i, *pixel};
  }
  return found;
}

}  // namespace

std::optional<glm::dvec3> Stage::direction_at(glm::dvec2 point) const {
  const auto ray = view.ray_at(point);
  if (!ray) return std::nullopt;
  return glm::normalize(*ray) * panorama_from_rig(project, time);
}

Box Stage::picture_of(int camera) const {
  const std::vector<Box> panels = view.panels();
  const int source = project.cameras.at(camera).source;
  return view.mode() == ViewMode::sources && source < std::ssize(panels) ? panels[source] : Box{};
}

Box Stage::crop_of(int camera) const {
  const Box picture = picture_of(camera);
  const Box crop = crop_box(project.cameras[camera]);
  const glm::dvec2 scale = picture.size / vector_of(project.cameras[camera].size);
  return {picture.origin + crop.origin * scale, crop.size * scale};
}

std::optional<glm::dvec2> Stage::point_of(const Vector& direction) const {
  if (view.mode() == ViewMode::sources) return std::nullopt;
  return view.point_of(panorama_from_rig(project, time) * to_glm(direction));
}

std::optional<glm::dvec2> Stage::point_of(int camera, Point pixel) const {
  if (view.mode() != ViewMode::sources) {
    const auto direction = unproject(camera_geometry(project, camera, time), pixel);
    return direction ? point_of(*direction) : std::nullopt;
  }
  const Box picture = picture_of(camera);
  if (picture.empty()) return std::nullopt;
  return picture.at((glm::dvec2(pixel.x, pixel.y) + 0.5) / vector_of(project.cameras[camera].size));
}

std::optional<Point> Stage::pixel_at(int camera, glm::dvec2 point) const {
  if (view.mode() == ViewMode::sources) {
    const Box picture = picture_of(camera);
    if (picture.empty()) return std::nullopt;
    const glm::dvec2 pixel =
        (point - picture.origin) / picture.size * vector_of(project.cameras[camera].size) - 0.5;
    return Point{pixel.x, pixel.y};
  }
  const auto direction = direction_at(point);
  Point pixel;
  if (!direction || !kernels::project(camera_geometry(project, camera, time),
                                      {direction->x, direction->y, direction->z}, pixel)) {
    return std::nullopt;
  }
  return pixel;
}

std::optional<CameraPixel> Stage::camera_at(glm::dvec2 point, int favourite) const {
  if (view.mode() == ViewMode::sources) return camera_in_sources(*this, point);
  const auto direction = direction_at(point);
  if (!direction) return std::nullopt;
  const Vector towards{direction->x, direction->y, direction->z};
  if (favourite >= 0 && favourite < std::ssize(project.cameras)) {
    const Project alone = with_cameras(project, std::array{favourite});
    if (const auto own = seamline::camera_at(alone, time, towards)) return CameraPixel{favourite, own->pixel};
  }
  return seamline::camera_at(project, time, towards);
}

QString Stage::readout(glm::dvec2 point, const std::optional<QColor>& colour) const {
  const auto ray = view.ray_at(point);
  if (!ray || project.cameras.empty()) return {};
  QStringList parts;
  if (view.mode() != ViewMode::sources) {
    // Adding zero turns -0 into 0.
    const glm::dvec2 degrees = glm::round(10.0 * glm::degrees(bearing_of(*ray))) / 10.0 + 0.0;
    parts << QCoreApplication::translate("Viewport", "Yaw %1°  Pitch %2°")
                 .arg(degrees.x, 0, 'f', 1)
                 .arg(degrees.y, 0, 'f', 1);
  }
  if (const auto seen = camera_at(point)) {
    parts << QCoreApplication::translate("Viewport", "Camera %1 at %2, %3")
                 .arg(seen->camera)
                 .arg(std::lround(std::max(seen->pixel.x, 0.0)))
                 .arg(std::lround(std::max(seen->pixel.y, 0.0)));
    if (colour)
      parts << QCoreApplication::translate("Viewport", "RGB %1 %2 %3")
                   .arg(colour->red())
                   .arg(colour->green())
                   .arg(colour->blue());
  } else {
    parts << QCoreApplication::translate("Viewport", "No camera");
  }
  return parts.join("  ·  ");
}

std::vector<Size> sheet_sizes(const Project& project) {
  std::vector<Size> sizes(project.sources.size());
  for (const Camera& camera : project.cameras) sizes[camera.source] = camera.size;
  return sizes;
}

Box crop_box(const Camera& camera) {
  const Crop& crop = camera.crop;
  if (crop.shape == CropShape::none) return {{}, vector_of(camera.size)};
  return {{crop.left, crop.top}, {crop.right - crop.left, crop.bottom - crop.top}};
}

}  // namespace seamline
