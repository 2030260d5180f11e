#include "compute/stereo/row_fit.h"

#include <glm/matrix.hpp>

#include "compute/core/quantile.h"

namespace seamline {
namespace {

constexpr std::size_t kLeastSamples = 8;
/// A probe is of use if it is sure of its row to within about a fifth of a pixel.
constexpr float kLeastCertainty = 25;
constexpr double kHarmlessPixels = 0.15;

double error_at(const RowError& error, double x, double y) {
  return error.constant + error.per_x * x + error.per_y * y;
}

}  // namespace

void RowFit::add(const Probes& probes) {
  const kernels::ProbeGrid& grid = probes.grid;
  for (int i = 0; i < std::ssize(probes.all); ++i) {
    const kernels::Probe& probe = probes.all[i];
    if (!Probes::is_alike(probe) || probe.certainty < kLeastCertainty) continue;
    // No probe is better than the interpolation.
    samples_.push_back({1.0 * grid.place_of(i % grid.columns), 1.0 * grid.place_of(i / grid.columns),
                        probe.rows, 1 / (1 / probe.certainty + 0.005)});
  }
}

double RowFit::median_miss(const RowError& error) const {
  std::vector<double> misses;
  misses.reserve(samples_.size());
  for (const Sample& sample : samples_)
    misses.push_back(std::abs(sample.rows - error_at(error, sample.x, sample.y)));
  return quantile(std::move(misses), 0.5);
}

RowError RowFit::correction() const {
  if (samples_.size() < kLeastSamples || median_miss({}) < kHarmlessPixels) return {};
  std::vector<double> rows;
  rows.reserve(samples_.size());
  for (const Sample& sample : samples_) rows.push_back(sample.rows);
  const RowError level{quantile(std::move(rows), 0.5)};

  RowError plane = level;
  for (int round = 0; round < 8; ++round) {
    const double spread = std::max(2 * median_miss(plane), 0.1);
    // The prior keeps the slopes level where the probes lie along one line.
    glm::dmat3 normal({1e-9, 0, 0}, {0, 1e5, 0}, {0, 0, 1e5});
    glm::dvec3 sums(0);
    for (const Sample& sample : samples_) {
      const double miss = (sample.rows - error_at(plane, sample.x, sample.y)) / spread;
      const double weight = sample.weight / ((1 + miss * miss) * (1 + miss * miss));
      const glm::dvec3 terms(1, sample.x, sample.y);
      normal += glm::outerProduct(terms, terms) * weight;
      sums += terms * (sample.rows * weight);
    }
    const glm::dvec3 fit = glm::inverse(normal) * sums;
    plane = {fit.x, fit.y, fit.z};
  }
  const RowError best = median_miss(plane) < 0.8 * median_miss(level) ? plane : level;
  return median_miss(best) < 0.8 * median_miss({}) ? best : RowError{};
}

std::optional<RowReport> RowFit::report(const RowError& correction) const {
  if (samples_.size() < kLeastSamples) return std::nullopt;
  return RowReport{median_miss({}), median_miss(correction), correction};
}

}  // namespace seamline
