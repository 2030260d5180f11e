#include "compute/jobs/analyses/colour_dips.h"

#include <map>

#include "compute/analysis/statistics.h"
#include "compute/jobs/analyses/colour_tracks.h"

namespace seamline::analysis {
namespace {

/// Parallax and flare leave less than this in a camera's better overlaps.
constexpr double kStrangerStops = 0.25;

std::map<std::pair<int, int>, OverlapSamples> by_pair(const OverlapSamples& samples) {
  std::map<std::pair<int, int>, OverlapSamples> pairs;
  for (const OverlapSample& sample : samples)
    pairs[{sample.first.camera, sample.second.camera}].push_back(sample);
  return pairs;
}

/// The mean of the overlaps' typical differences, by their sizes. One median of all would hide a bad overlap.
double mean_difference(const OverlapSamples& samples, std::span<const Falloff> falloffs, const Gains& gains) {
  double sum = 0;
  for (const auto& [cameras, own] : by_pair(samples))
    sum += typical_difference(own, falloffs, gains) * static_cast<double>(own.size());
  return sum / static_cast<double>(samples.size());
}

/// What is left of one overlap's differences under the gain that suits it alone.
double difference_under_any_gain(const OverlapSamples& overlap, std::span<const Falloff> falloffs) {
  Gains gains(falloffs.size());
  for (int c = 0; c < 3; ++c) {
    std::vector<Weighted> ratios;
    for (const auto& [first, second, stops, light, weight] : overlap) {
      const double shading =
          falloffs[first.camera].stops_at(first) - falloffs[second.camera].stops_at(second);
      ratios.push_back({stops[c] - shading, weight[c]});
    }
    gains[overlap.front().second.camera][c] = weighted_quantile(std::move(ratios), 0.5);
  }
  return typical_difference(overlap, falloffs, gains);
}

}  // namespace

double Dips::difference_in(const Project& project) const {
  std::vector<double> differences;
  for (std::size_t i = 0; i < times.size(); ++i) {
    if (samples[i].empty()) continue;
    differences.push_back(mean_difference(samples[i], falloffs_of(project), gains_at(project, times[i])));
  }
  return quantile(differences, 0.5);
}

std::optional<int> Dips::stranger(std::span<const Falloff> falloffs) const {
  std::vector<std::pair<std::pair<int, int>, Weighted>> overlaps;
  for (const OverlapSamples& frame : samples) {
    for (const auto& [cameras, own] : by_pair(frame)) {
      overlaps.emplace_back(
          cameras, Weighted{difference_under_any_gain(own, falloffs), static_cast<double>(own.size())});
    }
  }
  std::optional<int> worst;
  double to_beat = kStrangerStops;
  for (int camera = 0; camera < std::ssize(falloffs); ++camera) {
    std::vector<Weighted> own, others;
    for (const auto& [cameras, difference] : overlaps)
      (cameras.first == camera || cameras.second == camera ? own : others).push_back(difference);
    const double better = weighted_quantile(own, 0.25);
    if (better > to_beat && !others.empty() && better > 2 * weighted_quantile(others, 0.25))
      std::tie(worst, to_beat) = std::pair(camera, better);
  }
  return worst;
}

double Dips::overexposure_in(const Project& project) const {
  std::vector<double> levels;
  for (std::size_t i = 0; i < times.size(); ++i) {
    const Gains gains = gains_at(project, times[i]);
    for (const OverlapSample& sample : samples[i]) {
      if (sample.weight[1] == 0) continue;
      levels.push_back(std::log2(sample.light[1]) +
                       (gains[sample.first.camera][1] + gains[sample.second.camera][1]) / 2);
    }
  }
  return std::max(quantile(levels, 0.95), 0.0);
}

}  // namespace seamline::analysis
