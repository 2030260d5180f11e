#include "app/document/edits/camera_edits.h"

#include <algorithm>
#include <cmath>
#include <glm/gtc/quaternion.hpp>
#include <numeric>

#include "compute/core/geometry.h"

namespace seamline {
namespace {

double span_pixels(const Camera& camera) {
  return camera.crop.shape == CropShape::circle ? camera.crop.right - camera.crop.left : camera.size.width;
}

double corner_falloff(const Correction& correction) {
  return std::accumulate(correction.vignetting.begin(), correction.vignetting.end(), 0.0);
}

}  // namespace

glm::dmat3 roll_between(const glm::dvec3& from, const glm::dvec3& to, const glm::dvec3& axis) {
  const glm::dvec3 a = glm::cross(axis, from);
  const glm::dvec3 b = glm::cross(axis, to);
  return glm::mat3_cast(glm::angleAxis(std::atan2(glm::dot(glm::cross(a, b), axis), glm::dot(a, b)), axis));
}

void set_rotation(Orientation& orientation, Rational time, const glm::dmat3& rotation) {
  const glm::dvec3 angles = angles_of(rotation);
  // Between keys a curve would otherwise go the long way round.
  const auto set = [&](Curve& curve, double degrees) {
    const double now = curve.at(time);
    curve.set(time, curve.keys().empty() ? degrees : now + std::remainder(degrees - now, 360));
  };
  set(orientation.yaw_degrees, angles.x);
  set(orientation.pitch_degrees, angles.y);
  set(orientation.roll_degrees, angles.z);
}

double field_of_view(const Camera& camera) {
  return fov_degrees(camera, span_pixels(camera));
}

void set_field_of_view(Camera& camera, double degrees) {
  camera.lens.focal_pixels = focal_for_fov(camera, span_pixels(camera), degrees);
}

double widest_field(const Camera& camera) {
  if (kernels::is_panoramic(camera.lens.model)) return 360;
  // Ten focal lengths each way reach any fold, and stop short of where a tangent runs away.
  return std::min(std::floor(fov_degrees(camera, 20 * camera.lens.focal_pixels) - 0.01), 280.0);
}

void set_lens_model(Camera& camera, LensModel model) {
  Lens& lens = camera.lens;
  if (model == lens.model) return;
  const double degrees = field_of_view(camera);
  lens.model = model;
  // One model's terms mean something else in another. These start close to a common fisheye.
  lens.k = {};
  lens.tangential = {};
  lens.xi = model == LensModel::mei ? 1 : 0;
  lens.alpha = model == LensModel::double_sphere ? 0.6 : 0;
  set_field_of_view(camera, std::min(degrees, widest_field(camera)));
}

void share_lens(Project& project, int from) {
  const Camera model = project.cameras.at(from);
  const auto scale_of = [](const Camera& camera) {
    return std::hypot(camera.size.width, camera.size.height);
  };
  for (Camera& camera : project.cameras) {
    const Point shift = camera.lens.shift_pixels;
    camera.lens = model.lens;
    camera.lens.shift_pixels = shift;
    camera.lens.focal_pixels *= scale_of(camera) / scale_of(model);
  }
}

Circle crop_circle(const Camera& camera) {
  const Crop& crop = camera.crop;
  return {(crop.left + crop.right) / 2, (crop.top + crop.bottom) / 2, (crop.right - crop.left) / 2};
}

void set_crop_circle(Camera& camera, const Circle& circle) {
  const Circle before = crop_circle(camera);
  const Point move{circle.x - before.x, circle.y - before.y};
  camera.lens.shift_pixels = camera.lens.shift_pixels + move;
  camera.correction.vignetting_shift_pixels = camera.correction.vignetting_shift_pixels + move;
  const double half_height = (camera.crop.bottom - camera.crop.top) / 2 * circle.radius / before.radius;
  camera.crop = {CropShape::circle, circle.x - circle.radius, circle.x + circle.radius,
                 circle.y - half_height, circle.y + half_height};
}

void set_crop_shape(Camera& camera, CropShape shape) {
  if (shape == camera.crop.shape) return;
  const double width = camera.size.width;
  const double height = camera.size.height;
  camera.crop = {shape, 0, width, 0, height};
  if (shape != CropShape::circle) return;
  const double x = width / 2 + camera.lens.shift_pixels.x;
  const double y = height / 2 + camera.lens.shift_pixels.y;
  const double radius = std::max(std::min({x, width - x, y, height - y}), std::min(width, height) / 4);
  camera.crop = {shape, x - radius, x + radius, y - radius, y + radius};
}

WhiteBalance white_balance(const Correction& correction, Rational time) {
  const double red = std::log2(correction.red_gain.at(time));
  const double blue = std::log2(correction.blue_gain.at(time));
  return {(red - blue) / 2, (red + blue) / 2};
}

void set_white_balance(Correction& correction, Rational time, const WhiteBalance& balance) {
  correction.red_gain.set(time, std::exp2(balance.tint + balance.warmth));
  correction.blue_gain.set(time, std::exp2(balance.tint - balance.warmth));
}

double corner_lift(const Correction& correction) {
  return std::log2(correction.vignetting[0] / std::max(corner_falloff(correction), 1e-3));
}

void set_corner_lift(Correction& correction, double stops) {
  correction.vignetting[1] += correction.vignetting[0] * std::exp2(-stops) - corner_falloff(correction);
}

}  // namespace seamline
