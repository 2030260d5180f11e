// What two cameras both see, in angles along and about their baseline.
#pragma once

#include <algorithm>
#include <glm/mat3x3.hpp>

#include "compute/core/project.h"

namespace seamline::stereo {

struct Interval {
  double low = HUGE_VAL, high = -HUGE_VAL;

  void include(double value) {
    low = std::min(low, value);
    high = std::max(high, value);
  }
  [[nodiscard]] bool empty() const { return low > high; }
  [[nodiscard]] double length() const { return high - low; }
  [[nodiscard]] double middle() const { return (low + high) / 2; }
};

/// Where the cameras may see the same things.
struct Overlap {
  Interval about;
  std::vector<std::pair<double, Interval>> rows;  ///< For some angles about the baseline, those along it.
};

/// In a frame whose x is the baseline: `along` toward that, and then `about` it.
[[nodiscard]] glm::dvec3 ray_of(double along, double about);

/// `frame` has the baseline as its x, and looks between the cameras' axes.
[[nodiscard]] std::optional<Overlap> overlap_of(const std::array<Camera, 2>& cameras,
                                                const glm::dmat3& frame);

}  // namespace seamline::stereo
