#pragma once

#include "compute/jobs/takes/shoot.h"

namespace seamline {

/// One camera's recordings, in the order in which they were shot.
using Reel = std::vector<Recording>;

struct Grouping {
  std::vector<RigTake> takes;  ///< Not yet named.
  /// How far each camera's clock is ahead of that of the one with the most recordings, where that can be
  /// told.
  std::vector<std::optional<double>> clocks_ahead_seconds;
};

/// Lines the reels up. Their clocks may be wrong by any amount, or missing, and a camera may have missed
/// takes or made recordings of its own.
[[nodiscard]] Grouping group_takes(std::span<const Reel> reels, const Progress& progress = {});

/// How alike two lengths are, from 0 to 1, for cameras that are started by hand.
[[nodiscard]] double likeness_of_lengths(double a_seconds, double b_seconds);

}  // namespace seamline
