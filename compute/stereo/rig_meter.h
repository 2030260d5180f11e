#pragma once

#include <span>

#include "compute/stereo/depth_map.h"

namespace seamline {

/// As PairMeter, for the whole rig. All that it learns is the colour scale.
class RigMeter {
 public:
  explicit RigMeter(std::shared_ptr<Device> device);
  RigMeter(const RigMeter&) = delete;
  RigMeter& operator=(const RigMeter&) = delete;
  ~RigMeter();

  /// The map covers the sphere, as the project's horizon and stabilisation turn it.
  [[nodiscard]] DepthMap measure(const Project& project, Size size, Rational time,
                                 std::span<const Image> frames, bool pictures = false);
  void learn(const Project& project, Rational time, std::span<const Image> frames);
  void forget();

 private:
  class Work;
  std::unique_ptr<Work> work_;
};

/// That keeps the footage's detail, up to 2048x1024.
[[nodiscard]] Size rig_map_size(const Project& project);
[[nodiscard]] kernels::DepthView rig_map_view(Size size);

}  // namespace seamline
