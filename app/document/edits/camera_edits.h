// A camera's values in the terms that people adjust them by.
#pragma once

#include <glm/mat3x3.hpp>

#include "compute/core/project.h"

namespace seamline {

/// The turn about a unit `axis` that brings `from` nearest to `to`.
[[nodiscard]] glm::dmat3 roll_between(const glm::dvec3& from, const glm::dvec3& to, const glm::dvec3& axis);
/// The inverse of rotation_of().
void set_rotation(Orientation& orientation, Rational time, const glm::dmat3& rotation);

/// In degrees, across the crop circle or else the picture's width.
[[nodiscard]] double field_of_view(const Camera& camera);
/// Throws Error if the model cannot show so wide a field.
void set_field_of_view(Camera& camera, double degrees);
/// Where a slider for the field of view should end.
[[nodiscard]] double widest_field(const Camera& camera);

/// Keeps the field of view, as far as the new model can show it.
void set_lens_model(Camera& camera, LensModel model);
/// Gives every camera the lens of camera `from`, scaled to its picture. Shifts differ from unit to unit, and
/// stay.
void share_lens(Project& project, int from);

/// In pixels from the picture's top left corner. An ellipse has the radius of its width.
struct Circle {
  double x = 0, y = 0, radius = 0;
};

[[nodiscard]] Circle crop_circle(const Camera& camera);
/// A lens's circle is centred on its axis, so the axis and the vignetting move with it.
void set_crop_circle(Camera& camera, const Circle& circle);
/// A new circle is the largest about the lens's axis, and a new rectangle is the whole picture.
void set_crop_shape(Camera& camera, CropShape shape);

/// The white balance in stops: warmth trades blue for red, and tint trades green for both.
struct WhiteBalance {
  double warmth = 0, tint = 0;
};

[[nodiscard]] WhiteBalance white_balance(const Correction& correction, Rational time);
void set_white_balance(Correction& correction, Rational time, const WhiteBalance& balance);

/// The stops by which the vignetting correction lifts the picture's corners against its centre.
[[nodiscard]] double corner_lift(const Correction& correction);
void set_corner_lift(Correction& correction, double stops);

}  // namespace seamline
