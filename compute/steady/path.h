// A rig's attitude over a shot, and the correction that steadies it. docs/methods.md has the method.
#pragma once

#include <glm/gtc/quaternion.hpp>
#include <span>
#include <vector>

#include "compute/core/project.h"

namespace seamline::steady {

/// The rotation from the rig's frame to the world's at each frame.
using Path = std::vector<glm::dquat>;

/// Turns the world slowly, so that its up is the mean of `ups` over about `frames` frames either side. There
/// is one for each frame, in the world as it is, whose length is its weight. Some must have any.
void level(Path& path, std::vector<glm::dvec3> ups, double frames);

/// Each attitude holds from its time to the next.
[[nodiscard]] Orientation curves_of(const Path& path, std::span<const Rational> times);

[[nodiscard]] bool is_measured(const Stabilisation& stabilisation);

/// Makes `correction` from the rest. An hour of video takes some tens of milliseconds.
void bake(Stabilisation& stabilisation);

/// In degrees: the root mean square of the rig's turns about its smoothed path.
[[nodiscard]] double shake_degrees(const Stabilisation& stabilisation);

}  // namespace seamline::steady
