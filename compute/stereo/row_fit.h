#pragma once

#include "compute/stereo/depth_map.h"
#include "compute/stereo/prober.h"

namespace seamline {

/// Fits a row error to the probes of any number of frames.
class RowFit {
 public:
  void add(const Probes& probes);

  /// None where there are too few probes, or it is so small that resampling would cost more than it gains.
  [[nodiscard]] RowError correction() const;
  /// Absent if there are too few probes.
  [[nodiscard]] std::optional<RowReport> report(const RowError& correction) const;

 private:
  struct Sample {
    double x, y, rows, weight;
  };

  [[nodiscard]] double median_miss(const RowError& error) const;

  std::vector<Sample> samples_;
};

}  // namespace seamline
