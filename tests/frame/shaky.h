// Footage from a rig whose every turn is known, and the measure of how much of that is left.
#pragma once

#include <filesystem>
#include <glm/glm.hpp>

#include "tests/support/scene.h"

namespace seamline::test {

inline constexpr int kShakyRate = 30;

struct Shake {
  unsigned seed = 1;
  double degrees = 2;  ///< Roughly, about each axis, at 1 to 6 Hz.
  double pan_degrees_per_second = 0;
  double lean_degrees = 0;  ///< A steady roll.

  /// From the rig's frame to the world's.
  [[nodiscard]] glm::dmat3 attitude(double seconds) const;
};

/// Grey, from 0 to 1, along one ray as the rig and as the world have it.
using World = std::function<float(double seconds, const glm::vec3& from_rig, const glm::vec3& in_world)>;

/// Distant blotches of every size.
[[nodiscard]] World blotches();

/// Two fisheyes back to back.
[[nodiscard]] Project two_fisheyes(int side = 320);

/// Gives each camera a raw file in `folder`, with a little noise.
[[nodiscard]] Project film_shaken(const std::filesystem::path& folder, Project rig, const Shake& shake,
                                  const World& world, int frames);

/// The root mean square of the degrees by which the world turns, in the project's panorama, from its mean.
[[nodiscard]] double unsteadiness(const Project& project, const Shake& shake, int frames);
/// The same over what it is with no stabilisation.
[[nodiscard]] double share_left(const Project& project, const Shake& shake, int frames);

}  // namespace seamline::test
