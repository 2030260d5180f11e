// Geometry on the sphere.
#pragma once

#include <glm/geometric.hpp>
#include <glm/mat3x3.hpp>
#include <glm/matrix.hpp>
#include <glm/trigonometric.hpp>
#include <span>
#include <vector>

namespace seamline::calib {

using Direction = glm::dvec3;
using Rotation = glm::dmat3;

/// About `turn`, by its length.
[[nodiscard]] Rotation rotation_by(const glm::dvec3& turn);
[[nodiscard]] glm::dvec3 turn_of(const Rotation& rotation);
[[nodiscard]] double angle_between(const Direction& a, const Direction& b);

/// Looks along `ahead`, with its x axis as near to `right` as can be.
[[nodiscard]] Rotation looking_along(const Direction& ahead, const glm::dvec3& right = {1, 0, 0});

struct RayPair {
  Direction to, from;
};

/// Takes each `from` to its `to`, heeding little those that miss by more than `tolerance`. There must be one.
[[nodiscard]] Rotation fit_rotation(std::span<const RayPair> rays, double tolerance);
[[nodiscard]] Rotation fit_rotation(std::span<const RayPair> rays, double tolerance, Rotation start);

/// Evenly over the sphere.
[[nodiscard]] std::vector<Direction> lattice(int count);

}  // namespace seamline::calib
