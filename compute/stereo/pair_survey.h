#pragma once

#include "compute/stereo/row_fit.h"
#include "compute/stereo/scout.h"

namespace seamline {

/// What some frames tell of a pair, in the full size's pixels.
class PairSurvey {
 public:
  /// `given` is the user's range, or anything if there is none. It waits for the device.
  void add(Scout& scout, Prober& prober, Queue& queue, const std::array<Image, 2>& greys,
           DisparityRange given);

  [[nodiscard]] int frames() const { return frames_; }
  [[nodiscard]] const RowError& row_error() const { return row_error_; }
  /// Holds all that was seen, with room to spare. Absent if nothing matched.
  [[nodiscard]] const std::optional<DisparityRange>& range() const { return range_; }
  /// Of the bulk of the scene, if there is a range.
  [[nodiscard]] double farthest() const { return farthest_; }
  [[nodiscard]] double nearest() const { return nearest_; }
  /// Nearly all is negative, and some lies beyond infinity.
  [[nodiscard]] bool seems_swapped(double disparity_at_infinity) const;

 private:
  int frames_ = 0;
  RowFit rows_;
  RowError row_error_;
  std::optional<DisparityRange> range_;
  double farthest_ = HUGE_VAL, nearest_ = -HUGE_VAL;
  double upper_ = -HUGE_VAL;  ///< Nine tenths of each frame lie below it.
};

/// For a glance that is trusted, of pictures with `scale` pixels for each of the full size's.
[[nodiscard]] DisparityRange range_to_hold(const Glance& glance, double scale = 1);
[[nodiscard]] DisparityRange joined(const std::optional<DisparityRange>& a, DisparityRange b);

}  // namespace seamline
