#pragma once

#include <glm/vec3.hpp>
#include <vector>

namespace seamline {

/// What a camera's motion sensor measured since the sample before. The axes are the sensor's own, in any
/// order and of either handedness.
struct GyroSample {
  double seconds = 0;
  glm::vec3 radians_per_second{};
  glm::vec3 acceleration{};  ///< With gravity, in any one unit. Zero if it was not recorded.
};

/// In order of time.
using GyroLog = std::vector<GyroSample>;

}  // namespace seamline
