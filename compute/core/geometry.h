// Turns a project's values at one time into the kernels' geometry. T is float or double.
#pragma once

#include "compute/core/lens_math.h"
#include "compute/core/project.h"

namespace seamline {

/// Takes vectors from the turned frame to the frame in which the angles are given.
[[nodiscard]] glm::dmat3 rotation_of(const Orientation& orientation, Rational time);
/// The yaw, pitch and roll, in degrees, of such a rotation.
[[nodiscard]] glm::dvec3 angles_of(const glm::dmat3& rotation);

/// The horizon with the stabilisation.
[[nodiscard]] glm::dmat3 panorama_from_rig(const Project& project, Rational time);

template <class T = double>
[[nodiscard]] kernels::Lens<T> lens_geometry(const Camera& camera);
template <class T = double>
[[nodiscard]] kernels::Camera<T> camera_geometry(const Project& project, int camera, Rational time);
/// An equirectangular output has square pixels, unless that would take it past the poles: then it ends there.
template <class T = double>
[[nodiscard]] kernels::View<T> view_geometry(const Project& project, const Output& output, Rational time);

/// The angle that `span_pixels`, centred on the axis, cover without Hugin's distortion. Hugin's field of
/// view is that of the picture's whole width, and may pass 360 degrees. A span that reaches past the
/// model's fold gives the fold.
[[nodiscard]] double fov_degrees(const Camera& camera, double span_pixels);
/// The inverse. Throws Error if the model cannot show so wide a field.
[[nodiscard]] double focal_for_fov(const Camera& camera, double span_pixels, double degrees);

/// The size at which the output's projection and field of view keep the footage's detail.
[[nodiscard]] Size detail_size(const Project& project, const Output& output);

}  // namespace seamline
