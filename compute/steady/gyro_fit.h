// A gyro's axes, clock and bias differ from camera to camera, so they are found from the pictures.
#pragma once

#include <glm/mat3x3.hpp>
#include <optional>
#include <span>

#include "compute/core/gyro.h"
#include "compute/steady/path.h"

namespace seamline::steady {

/// How the pictures show the rig to have turned between two times on the log's clock.
struct SeenTurn {
  double from_seconds = 0, to_seconds = 0;
  glm::dvec3 turn{};  ///< About this axis of the rig, by its length in radians.
};

struct GyroFit {
  glm::dmat3 rig_from_sensor{1};  ///< A rotation, or a mirrored one.
  double delay_seconds = 0;       ///< By which the log is late.
  glm::dvec3 bias{};              ///< Radians per second about the rig's axes.
};

/// Nothing unless the rig turned about at least two axes, and the log's turns are within `tolerance` of
/// those, as a share of how much they vary.
[[nodiscard]] std::optional<GyroFit> fit_gyro(const GyroLog& log, std::span<const SeenTurn> turns,
                                              double tolerance);

struct GyroPath {
  Path path;
  std::vector<glm::dvec3> accelerations;  ///< In the path's world, summed since the frame before.
};

/// At `seconds`, which increase. The first attitude is unturned.
[[nodiscard]] GyroPath follow_gyro(const GyroLog& log, const GyroFit& fit, std::span<const double> seconds);

}  // namespace seamline::steady
