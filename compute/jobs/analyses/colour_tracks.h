// Between the solver's gains, which are in stops, and a project's curves.
#pragma once

#include "compute/analysis/colour_solver.h"
#include "compute/jobs/analyses/colour_job.h"

namespace seamline::analysis {

/// Without the trims.
[[nodiscard]] Gains gains_at(const Project& project, Rational time);
[[nodiscard]] std::vector<Falloff> falloffs_of(const Project& project);
[[nodiscard]] Curve as_gain(const Curve& stops);

/// Each camera's gains through the clip, and which cameras they tie together. `project` outlives it.
class GainTracks {
 public:
  GainTracks(const Project& project, std::vector<Falloff> falloffs, const ColourOptions& options);

  /// In order of time.
  void add(Rational time, const OverlapSamples& samples);
  /// The cameras that overlaps tie to this one, itself included.
  [[nodiscard]] std::vector<int> group_of(int camera) const;
  /// As ColourMatch::corrections.
  [[nodiscard]] std::vector<std::optional<Correction>> finish(const Progress& progress);

 private:
  /// Against the mean of the anchors.
  [[nodiscard]] Curve curve_of(int camera, int part, const std::vector<int>& anchors) const;

  const Project& project_;
  std::vector<Falloff> falloffs_;
  ColourOptions options_;
  Gains last_;
  std::vector<int> groups_;
  std::vector<Rational> times_;
  /// For each camera: green's stops, and red's and blue's over green's. NaN where it had nothing to compare.
  std::vector<std::array<std::vector<double>, 3>> tracks_;
};

}  // namespace seamline::analysis
