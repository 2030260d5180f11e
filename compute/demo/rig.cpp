#include "compute/core/geometry.h"
#include "compute/demo/demo.h"

namespace seamline::demo {
namespace {

constexpr double kRingRadiusMetres = 0.03;

/// How one camera differs from the drawing.
struct Unit {
  Vector degrees;  ///< Yaw, pitch and roll.
  double fov_degrees;
  Point shift_pixels;
  double barrel;
  double exposure_stops, red_gain, blue_gain;
};

constexpr std::array<Unit, 4> kUnits{{
    {{0.4, -0.6, 0.3}, 190, {3, -4}, -0.012, 0, 1, 1},
    {{90.9, 0.8, -0.7}, 190.6, {-5, 2}, -0.015, 0.25, 1.04, 0.97},
    {{179.2, 0.5, 1.1}, 189.5, {2, 6}, -0.01, 0.15, 0.97, 1.05},
    {{-89.4, -0.9, -0.5}, 190.3, {-4, -3}, -0.014, 0.35, 1.02, 1.03},
}};

}  // namespace

Project rig(Size camera_size) {
  Project project{.stitch_distance_metres = 7.0, .feather_degrees = 3};
  const double scale = static_cast<double>(camera_size.height) / kCameraSize.height;
  for (const Unit& unit : kUnits) {
    Camera camera{.source = static_cast<int>(project.sources.size()), .size = camera_size};
    const double diameter = 1890 * scale;
    camera.lens = {.focal_pixels = focal_for_fov(camera, diameter, unit.fov_degrees),
                   .shift_pixels = unit.shift_pixels * scale,
                   .radial = {0, unit.barrel / 3, 0}};
    camera.orientation = {unit.degrees.x, unit.degrees.y, unit.degrees.z};
    const glm::dvec3 ahead = rotation_of(camera.orientation, 0)[2];
    camera.position_metres = Vector{ahead.x, ahead.y, ahead.z} * kRingRadiusMetres;
    const Point centre = Point{camera_size.width / 2., camera_size.height / 2.} + camera.lens.shift_pixels;
    camera.crop = {CropShape::circle, centre.x - diameter / 2, centre.x + diameter / 2,
                   centre.y - diameter / 2, centre.y + diameter / 2};
    camera.correction = {unit.exposure_stops, unit.red_gain, unit.blue_gain, {1, -0.25, 0, 0}};
    project.cameras.push_back(camera);
    project.sources.emplace_back();
  }
  project.output.size = {2 * camera_size.height, camera_size.height};
  return project;
}

}  // namespace seamline::demo
