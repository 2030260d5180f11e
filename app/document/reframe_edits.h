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

[[nodiscard]] Aim aim_of(const Output& camera, Rational time);
/// A camera without keys takes the aim throughout. One with keys gets a key at `time`, and turns the short
/// way round to it and from it. The pitch and the field of view are kept in range.
void set_aim(Output& camera, Rational time, Aim aim);

/// The times at which any of its curves has a key, in order.
[[nodiscard]] std::vector<Rational> view_key_times(const Output& camera);
/// Pins the aim at that time. The camera eases out of a new key, and into the next.
void add_view_key(Output& camera, Rational time);
/// A camera that loses its last key keeps that key's aim.
void remove_view_key(Output& camera, Rational time);

}  // namespace seamline
