// How far a rig turned between two frames, from points that need not all belong to the scene.
#pragma once

#include <glm/mat3x3.hpp>
#include <optional>
#include <span>

namespace seamline::steady {

/// A point's unit directions from the rig.
struct Move {
  glm::dvec3 before, after;
  double weight = 1;  ///< From 0 to 1.
};

/// The rotation that takes the distant scene from `before` to `after`. It looks past things that move, things
/// that travel with the rig, and the parallax of the rig's own travel. `pixel` is in radians, and the points
/// are good to a tenth of it. Nothing if too few agree.
[[nodiscard]] std::optional<glm::dmat3> fit_turn(std::span<const Move> moves, double pixel);

}  // namespace seamline::steady
