#pragma once

#include <span>

#include "compute/stereo/depth_map.h"
#include "compute/stereo/rectification.h"

namespace seamline {

/// From a pair's frames to its depth. DepthMeter (compute/jobs/depth) has the contract; here the caller says
/// when to forget. One thread at a time.
class PairMeter {
 public:
  explicit PairMeter(std::shared_ptr<Device> device);
  PairMeter(const PairMeter&) = delete;
  PairMeter& operator=(const PairMeter&) = delete;
  ~PairMeter();

  /// `rectification` is of the full size, of which the map has `scale` times the pixels each way.
  [[nodiscard]] DepthMap measure(const Rectification& rectification, const DepthSettings& settings,
                                 Rational time, std::span<const Image> frames, double scale = 1,
                                 bool pictures = false);
  void learn(const Rectification& rectification, const DepthSettings& settings, Rational time,
             std::span<const Image> frames);
  void forget();

 private:
  class Work;
  std::unique_ptr<Work> work_;
};

}  // namespace seamline
