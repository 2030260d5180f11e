// What follows numerically from a lens's forward model: where it folds, and its inverse.
#pragma once

#include <optional>

#include "kernels/camera.h"

namespace seamline {

/// The values for Lens::max_angle and Lens::max_radius.
[[nodiscard]] double fold_angle(const kernels::Lens<double>& lens);
[[nodiscard]] double fold_radius(const kernels::Lens<double>& lens);

/// The angle off the axis that the model's curve puts `radius` focal lengths from the centre.
[[nodiscard]] std::optional<double> angle_at_radius(const kernels::Lens<double>& lens, double radius);

/// The unit ray, in the camera's frame, that `pixel` sees.
[[nodiscard]] std::optional<kernels::Vec3<double>> unproject(const kernels::Lens<double>& lens,
                                                             kernels::Vec2<double> pixel);

/// The unit direction of the rig's sphere that `pixel` shows.
[[nodiscard]] std::optional<kernels::Vec3<double>> unproject(const kernels::Camera<double>& camera,
                                                             kernels::Vec2<double> pixel);

}  // namespace seamline
