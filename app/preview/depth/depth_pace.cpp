#include "app/preview/depth/depth_pace.h"

#include <algorithm>
#include <cmath>

namespace seamline {
namespace {

constexpr std::int64_t kFewestPixels = std::int64_t{240} * 120;
constexpr double kAimedLoad = 0.75;

}  // namespace

DepthPace::DepthPace(std::int64_t first, std::int64_t most) : pixels_(first), most_(most) {}

void DepthPace::record(std::int64_t pixels, double seconds, double budget_seconds) {
  // One stumble must not cost sharpness.
  ++samples_;
  const double load = seconds / budget_seconds;
  load_ = samples_ == 1   ? load
          : samples_ == 2 ? std::min(load_, load)
                          : load_ + 0.25 * (std::min(load, 2.0) - load_);
  const bool limited = 10 * pixels > 9 * pixels_ && pixels_ < most_;
  if (samples_ < 2 || (load_ < 1.15 && (load_ > 0.45 || !limited))) return;
  // A wider map also has more disparities, so the time grows as the cube of the width.
  const double affordable = static_cast<double>(pixels) * std::pow(kAimedLoad / load_, 2.0 / 3);
  pixels_ = std::clamp<std::int64_t>(std::llround(std::min(affordable, 4.0 * static_cast<double>(pixels_))),
                                     kFewestPixels, most_);
  samples_ = 0;
}

}  // namespace seamline
