// How a rig's shape suggests that it stood. Directions are unit vectors in the rig's frame.
#pragma once

#include <glm/vec3.hpp>

#include "compute/core/project.h"

namespace seamline::layout {

struct Stance {
  glm::dvec3 up{0, -1, 0};
  glm::dvec3 ahead{0, 0, 1};  ///< At right angles to `up`.
  /// The cameras lie on their sides, so that the rig may as well have stood the other way up.
  bool reversible = false;
};

/// From the enabled cameras' orientations: each is taken to have had one side of its picture level.
[[nodiscard]] Stance stance_of_rig(const Project& project);

/// As the project's horizon has it.
[[nodiscard]] Stance stance_of_horizon(const Project& project);

/// The first camera's direction, or the middle of an arc that does not close. A gap that the cameras that are
/// switched off could fill leaves a ring a ring.
[[nodiscard]] glm::dvec3 front_of_rig(const Project& project, const glm::dvec3& up);

/// The horizon that puts `up` at the zenith, and `front` on the panorama's middle meridian.
[[nodiscard]] Orientation horizon_for(const glm::dvec3& up, const glm::dvec3& front);

}  // namespace seamline::layout
