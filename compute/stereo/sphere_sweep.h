#pragma once

#include <span>
#include <vector>

#include "compute/core/project.h"
#include "compute/device/image.h"

namespace seamline {

/// Of the output's size, in the device's memory.
struct SphereDistances {
  Image distances;   ///< grayf32: from the rig's centre, and infinity where invalid.
  Image confidence;  ///< gray8, as the matchers give it; 0 where invalid.
  /// False if the project has no camera positions. The unit is then the rig's radius, and not the metre.
  bool in_metres = false;
  /// The spheres that were swept. What is too far to measure has the distance `farthest`.
  double nearest = 0, farthest = 0;
  /// The pairs that were left out, because they share no detail or because their detail differs.
  std::vector<CameraPair> blank, unlike;
};

/// Measures the distance in every direction that two cameras see, on a device. One thread at a time.
class SphereSweep {
 public:
  explicit SphereSweep(std::shared_ptr<Device> device);
  SphereSweep(const SphereSweep&) = delete;
  SphereSweep& operator=(const SphereSweep&) = delete;
  ~SphereSweep();

  /// The arguments are as Stitcher takes them, so the result lines up with a stitch to the same output, and
  /// the work grows with the output's detail up to the footage's. It follows `project.depth`, and depends on
  /// no earlier call. It is complete on return. Throws Error if no two cameras overlap from different places.
  [[nodiscard]] SphereDistances measure(const Project& project, const Output& output, Rational time,
                                        std::span<const Image> frames);

 private:
  class Work;
  std::unique_ptr<Work> work_;
};

}  // namespace seamline
