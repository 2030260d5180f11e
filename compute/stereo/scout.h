#pragma once

#include "compute/stereo/finisher.h"

namespace seamline {

/// What a coarse match found, in the full size's pixels.
struct Glance {
  Image image;
  kernels::ShrunkMap map;  ///< Over `image`.
  double agreement = 0;    ///< As Probes gives it.
  std::array<bool, 2> blank{};
  /// How many cells have each disparity, from `first` in steps of `step`, if a probe bears them out.
  std::vector<int> counts;
  double first = 0, step = 1;
  int total = 0;

  /// Whether the pictures show the same thing.
  [[nodiscard]] bool is_trusted() const;
  /// The disparity below which this share of the cells lie.
  [[nodiscard]] double quantile(double share) const;
  [[nodiscard]] double share_outside(DisparityRange range) const;
};

/// Matches small copies of a pair over nearly every disparity. One thread at a time.
class Scout {
 public:
  explicit Scout(const std::shared_ptr<Device>& device);

  enum class Care { quick, thorough };

  /// The search takes in `range` too. It waits for the device.
  [[nodiscard]] Glance look(const std::array<Image, 2>& greys, const RowError& row_error,
                            DisparityRange range, Care care);

 private:
  [[nodiscard]] Image shrunk(const Image& grey, int across, int down);

  std::shared_ptr<Device> device_;
  ImagePool smalls_;
  Buffer<std::uint16_t> rows_;
  std::vector<float> cells_;
  Prober prober_;
  Finisher finisher_;
  StereoMatcher matcher_;  ///< Last, so that its work ends before the memory above goes.
};

}  // namespace seamline
