// Edits of the virtual camera, Project::reframe, for Document::edit(). Its four curves are keyed together.
#pragma once

#include "compute/core/project.h"

namespace seamline {

inline constexpr double kNarrowestViewDegrees = 10;
inline constexpr double kWidestViewDegrees = 330;

/// In degrees.
struct Aim {
  double yaw = 0, pitch = 0, roll = 0;
  double fov = 90;
  bool operator==(const Aim&) const = default;
};

inline constexpr Aim kLittlePlanet{.pitch = -90, .fov = 290};

[[nodiscard]] Aim aim_of(const Project& project, Rational time);
/// A camera without keys takes the aim throughout. One with keys gets a key at `time`, and turns the short
/// way round to it and from it. The pitch and the field of view are kept in range.
void set_aim(Project& project, Rational time, Aim aim);

}  // namespace seamline
