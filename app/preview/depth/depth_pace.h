#pragma once

#include <cstdint>

namespace seamline {

/// Finds how many pixels of depth this machine measures within a budget. It changes seldom, because each new
/// size is planned afresh and shows as a change of sharpness.
class DepthPace {
 public:
  /// It starts at `first` pixels, and never passes `most`.
  DepthPace(std::int64_t first, std::int64_t most);

  [[nodiscard]] std::int64_t most_pixels() const { return pixels_; }
  /// For a map of `pixels` that was measured with that limit.
  void record(std::int64_t pixels, double seconds, double budget_seconds);

 private:
  std::int64_t pixels_, most_;
  int samples_ = 0;  ///< At this size.
  double load_ = 0;  ///< A running mean of the time over the budget.
};

}  // namespace seamline
