#pragma once

#include "compute/analysis/overlap_samples.h"
#include "compute/core/progress.h"
#include "compute/device/host_converter.h"
#include "compute/jobs/footage/footage.h"

namespace seamline::analysis {

/// Measures the overlaps at even steps through the footage. `progress` outlives it.
class ColourMeter {
 public:
  ColourMeter(const std::shared_ptr<Device>& device, const Project& project, const Progress& progress);

  [[nodiscard]] const std::vector<Rational>& times() const { return times_; }
  /// `onwards` says that the next step will be wanted next.
  [[nodiscard]] OverlapSamples measure(OverlapSampler& sampler, int step, bool onwards);

 private:
  Footage footage_;
  HostConverter converter_;
  const Progress& progress_;
  std::vector<Rational> times_;
  std::vector<Image> frames_;
};

/// The project with another response, if one explains the overlaps clearly better than its own. Hugin gives
/// every camera a curve that may never have been fitted, and cameras that differ by stops show their own.
[[nodiscard]] Project with_fitting_response(const Project& project, ColourMeter& meter,
                                            const Progress& progress);

}  // namespace seamline::analysis
