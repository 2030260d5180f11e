#include "compute/core/geometry.h"

#include <algorithm>
#include <glm/gtx/euler_angles.hpp>

#include "compute/core/error.h"
#include "compute/core/limits.h"
#include "compute/core/names.h"

namespace seamline {
namespace {

using kernels::kPi;

template <class T>
kernels::Vec2<T> narrow(const Point& v) {
  return {static_cast<T>(v.x), static_cast<T>(v.y)};
}

template <class T, class Vec>
kernels::Vec3<T> narrow3(const Vec& v) {
  return {static_cast<T>(v.x), static_cast<T>(v.y), static_cast<T>(v.z)};
}

/// GLM stores columns, and kernels::Mat3 rows.
template <class T>
kernels::Mat3<T> transpose_of(const glm::dmat3& m) {
  return {narrow3<T>(m[0]), narrow3<T>(m[1]), narrow3<T>(m[2])};
}

template <class T>
kernels::Lens<T> lens_without_folds(const Camera& camera) {
  const Lens& lens = camera.lens;
  const double width = camera.size.width;
  const double height = camera.size.height;
  kernels::Lens<T> result{
      .model = lens.model,
      .focal = narrow<T>({lens.focal_pixels, lens.focal_pixels * lens.aspect}),
      .centre = narrow<T>({(width - 1) / 2, (height - 1) / 2}),
      .shift = narrow<T>(lens.shift_pixels),
      .shear = narrow<T>({lens.shear_pixels.x / height, lens.shear_pixels.y / width}),
      .radial = narrow3<T>(Vector{lens.radial[0], lens.radial[1], lens.radial[2]}),
      .radial_unit = static_cast<T>(std::min(width, height) / 2),
      .tangential = narrow<T>({lens.tangential[0], lens.tangential[1]}),
      .xi = static_cast<T>(lens.xi),
      .alpha = static_cast<T>(lens.alpha),
  };
  std::ranges::transform(lens.k, result.k, [](double k) { return static_cast<T>(k); });
  return result;
}

/// True if the radius is the angle, so that a field of view has a meaning past 360 degrees.
bool is_linear(LensModel model) {
  return model == LensModel::equidistant || is_panoramic(model);
}

/// See kernels::View::curvature.
double curvature_at(double fov_degrees) {
  return glm::smoothstep(90.0, 200.0, fov_degrees);
}

/// The width of an output in focal lengths.
double output_span(const Output& output, Rational time) {
  const double fov = glm::radians(output.fov_degrees.at(time));
  switch (output.projection) {
    case Projection::rectilinear: return 2 * std::tan(fov / 2);
    case Projection::stereographic: return 4 * std::tan(fov / 4);
    case Projection::reframe: {
      const double eye = curvature_at(glm::degrees(fov));
      return 2 * (1 + eye) * std::sin(fov / 2) / (eye + std::cos(fov / 2));
    }
    case Projection::cubemap:
    case Projection::eac: return 3 * kPi / 2;
    default: return fov;
  }
}

/// Pixels per radian on the axis of the sharpest camera.
double finest_detail(const Project& project) {
  double detail = 1;
  for (const Camera& camera : project.cameras) {
    constexpr double kSmallAngle = 1e-3;
    const double slope = lens_radius(lens_without_folds<double>(camera), kSmallAngle) / kSmallAngle;
    if (!camera.enabled) continue;
    detail = std::max(detail, camera.lens.focal_pixels * slope);
    // Some fisheyes have more detail toward their rims than on their axes.
    if (camera.crop.shape == CropShape::circle && camera.lens.model == LensModel::kannala_brandt) {
      const double diameter = camera.crop.right - camera.crop.left;
      detail = std::max(detail, diameter / glm::radians(fov_degrees(camera, diameter)));
    }
  }
  return detail;
}

}  // namespace

glm::dmat3 rotation_of(const Orientation& orientation, Rational time) {
  return glm::dmat3(glm::eulerAngleYXZ(glm::radians(orientation.yaw_degrees.at(time)),
                                       glm::radians(orientation.pitch_degrees.at(time)),
                                       glm::radians(orientation.roll_degrees.at(time))));
}

glm::dvec3 angles_of(const glm::dmat3& rotation) {
  glm::dvec3 angles;
  glm::extractEulerAngleYXZ(glm::dmat4(rotation), angles.x, angles.y, angles.z);
  return glm::degrees(angles);
}

glm::dmat3 panorama_from_rig(const Project& project, Rational time) {
  return rotation_of(project.horizon, time) * rotation_of(project.stabilisation.correction, time);
}

template <class T>
kernels::Lens<T> lens_geometry(const Camera& camera) {
  const auto exact = lens_without_folds<double>(camera);
  auto lens = lens_without_folds<T>(camera);
  lens.max_angle = static_cast<T>(fold_angle(exact));
  lens.max_radius = static_cast<T>(fold_radius(exact));
  return lens;
}

template <class T>
kernels::Camera<T> camera_geometry(const Project& project, int camera, Rational time) {
  const Camera& values = project.cameras.at(camera);
  kernels::Camera<T> result{lens_geometry<T>(values), transpose_of<T>(rotation_of(values.orientation, time))};
  if (const Translation& move = values.translation; move.offset != Vector{}) {
    result.planar = true;
    result.offset = narrow3<T>(Vector{move.offset.x, move.offset.y, -move.offset.z});
    result.plane_normal =
        narrow3<T>(rotation_of({move.plane_yaw_degrees, move.plane_pitch_degrees}, time)[2]);
  } else if (const double distance = project.stitch_distance_metres.at(time); distance > 0) {
    // The sphere must enclose the camera.
    const double radius = std::max(distance, 1.01 * length(values.position_metres));
    result.offset = narrow3<T>(values.position_metres * (1 / radius));
  }
  return result;
}

template <class T>
kernels::View<T> view_geometry(const Project& project, const Output& output, Rational time) {
  const double scale = output_span(output, time) / output.size.width;
  const bool bounded = output.projection == Projection::equirect;
  const glm::dmat3 view_from_rig =
      glm::transpose(rotation_of(output.view, time)) * panorama_from_rig(project, time);
  const bool bends = output.projection == Projection::reframe;
  return {output.projection,
          output.size.width,
          output.size.height,
          narrow<T>({scale, bounded ? std::min(scale, kPi / output.size.height) : scale}),
          transpose_of<T>(view_from_rig),
          static_cast<T>(output.rise * output.size.height),
          static_cast<T>(bends ? curvature_at(output.fov_degrees.at(time)) : 0)};
}

template kernels::Lens<float> lens_geometry(const Camera&);
template kernels::Lens<double> lens_geometry(const Camera&);
template kernels::Camera<float> camera_geometry(const Project&, int, Rational);
template kernels::Camera<double> camera_geometry(const Project&, int, Rational);
template kernels::View<float> view_geometry(const Project&, const Output&, Rational);
template kernels::View<double> view_geometry(const Project&, const Output&, Rational);

double fov_degrees(const Camera& camera, double span_pixels) {
  const double radius = span_pixels / 2 / camera.lens.focal_pixels;
  if (is_linear(camera.lens.model)) return glm::degrees(2 * radius);
  const auto lens = lens_geometry(camera);
  return glm::degrees(2 * angle_at_radius(lens, radius).value_or(lens.max_angle));
}

double focal_for_fov(const Camera& camera, double span_pixels, double degrees) {
  const auto lens = lens_without_folds<double>(camera);
  const double angle = glm::radians(degrees / 2);
  if (!(angle > 0)) throw Error("a field of view must be above 0°, not {:g}°", degrees);
  if (const double fold = fold_angle(lens); !is_linear(lens.model) && angle > fold + 1e-6) {
    throw Error("a field of view of {:g}° is too wide for the {} lens, which ends at {:.0f}°", degrees,
                name_of(lens.model), glm::degrees(2 * fold));
  }
  return span_pixels / 2 / distorted_radius(lens, lens_radius(lens, angle));
}

Size detail_size(const Project& project, const Output& output) {
  // In steps that keep both sides, and a cube's faces, even.
  Size step{4, 2};
  if (is_cube(output.projection)) step = {6, 4};
  const bool flat = output.projection == Projection::rectilinear || output.projection == Projection::reframe;
  if (flat) step = {32, 18};
  if (output.projection == Projection::stereographic || output.projection == Projection::fisheye)
    step = {2, 2};
  // These stretch without bound, so their width follows the angle and not the span.
  const bool stretched = flat || output.projection == Projection::stereographic;
  const double span = output_span(output, 0);
  const double radians = stretched ? std::min(span, 1.3 * glm::radians(output.fov_degrees.at(0))) : span;
  const double most = std::min(static_cast<double>(kMaxImageSide) / step.width,
                               std::sqrt(static_cast<double>(kMaxImagePixels) / step.width / step.height));
  const auto steps =
      static_cast<int>(std::clamp(std::round(finest_detail(project) * radians / step.width), 4.0, most));
  return {steps * step.width, steps * step.height};
}

}  // namespace seamline
