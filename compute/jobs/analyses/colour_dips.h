#pragma once

#include "compute/analysis/colour_solver.h"

namespace seamline::analysis {

/// A few frames from all over the clip, by which a match of colours is judged.
struct Dips {
  std::vector<Rational> times;
  std::vector<OverlapSamples> samples;

  /// In stops, between the cameras of an overlap under the project's corrections.
  [[nodiscard]] double difference_in(const Project& project) const;
  /// The camera whose overlaps agree least, if even its better ones disagree while the rest of the rig
  /// agrees.
  [[nodiscard]] std::optional<int> stranger(std::span<const Falloff> falloffs) const;
  /// The stops by which the project's gains take a good part of what was filmed unclipped past white.
  [[nodiscard]] double overexposure_in(const Project& project) const;
};

}  // namespace seamline::analysis
