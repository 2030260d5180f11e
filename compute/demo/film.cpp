#include "compute/demo/film.h"

#include "compute/core/geometry.h"
#include "compute/demo/courtyard.h"
#include "compute/demo/plate.h"

namespace seamline::demo {
namespace {

/// Between the rig's frame and the scene's, either way.
vec3 flipped(const Vector& v) {
  return {v.x, -v.y, v.z};
}

/// The inverse of a camera's correction.
vec3 camera_gain(const Camera& camera, Rational time, Point pixel) {
  const Correction& correction = camera.correction;
  const Point half{camera.size.width / 2., camera.size.height / 2.};
  const Point offset = pixel + Point{0.5, 0.5} - half - correction.vignetting_shift_pixels;
  const double q = dot(offset, offset) / dot(half, half);
  const auto& v = correction.vignetting;
  const double falloff = std::max(v[0] + q * (v[1] + q * (v[2] + q * v[3])), 0.);
  const vec3 balance(correction.red_gain.at(time), 1, correction.blue_gain.at(time));
  const auto level = static_cast<float>(falloff / std::exp2(correction.exposure_stops.at(time)));
  return pow(level / balance, vec3(static_cast<float>(1 / correction.gamma)));
}

}  // namespace

ImageView Picture::view() const {
  // A view cannot say that it is read-only.
  return ImageView::packed({size, PixelFormat::rgba}, const_cast<std::uint8_t*>(rgba.data()));
}

Optics camera_optics(const Project& project, int camera, Rational time) {
  const Camera& values = project.cameras.at(camera);
  const auto geometry = camera_geometry(project, camera, time);
  const auto ray = [geometry](Point pixel) -> std::optional<vec3> {
    const auto local = unproject(geometry.lens, pixel);
    if (!local) return std::nullopt;
    return flipped(transposed(geometry.camera_from_rig) * *local);
  };
  const auto pixel = [geometry](vec3 direction) -> std::optional<Point> {
    const Vector local = geometry.camera_from_rig * Vector{direction.x, -direction.y, direction.z};
    Point result;
    if (!kernels::project(geometry.lens, local, result)) return std::nullopt;
    return result;
  };
  const auto gain = [values, time](Point point) { return camera_gain(values, time, point); };
  return {values.size, kRigCentre + flipped(values.position_metres), ray, pixel, gain, values.crop};
}

Picture film_camera(const Project& project, int camera, Rational time) {
  return Plate(camera_optics(project, camera, time), Moment(time.to_double())).picture();
}

Picture film_panorama(const Project& project, const Output& output, Rational time, const Progress& progress) {
  const auto ray = [view = view_geometry(project, output, time)](Point pixel) -> std::optional<vec3> {
    Vector direction;
    if (!view_direction(view, pixel, direction)) return std::nullopt;
    return flipped(direction);
  };
  return Plate({output.size, kRigCentre, ray}, Moment(time.to_double()), progress).picture();
}

}  // namespace seamline::demo
