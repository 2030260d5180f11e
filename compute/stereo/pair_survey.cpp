#include "compute/stereo/pair_survey.h"

namespace seamline {
namespace {

/// With less, rows that are far apart may be to blame.
constexpr double kFairAgreement = 0.3;
/// A coarse match bears a row error of about one of its rows. This is how many more are tried each way.
constexpr int kMostCoarseRows = 6;
constexpr int kRowProbes = 250;

/// The constant error that lets the most of a coarse match agree.
RowError likeliest_rows(Scout& scout, const std::array<Image, 2>& greys, DisparityRange given) {
  const Glance level = scout.look(greys, {}, given, Scout::Care::quick);
  double best = 1.5 * level.agreement;
  RowError likeliest;
  for (int rows = 2; rows <= kMostCoarseRows; rows += 2) {
    for (const int sign : {-1, 1}) {
      const RowError error{1.0 * sign * rows * level.map.down};
      const Glance glance = scout.look(greys, error, given, Scout::Care::quick);
      if (!glance.is_trusted() || glance.agreement <= best) continue;
      best = glance.agreement;
      likeliest = error;
    }
  }
  return likeliest;
}

}  // namespace

void PairSurvey::add(Scout& scout, Prober& prober, Queue& queue, const std::array<Image, 2>& greys,
                     DisparityRange given) {
  ++frames_;
  RowError guess = row_error_;
  Glance glance = scout.look(greys, guess, given, Scout::Care::thorough);
  if (!range_ && glance.agreement < kFairAgreement && !glance.blank[0] && !glance.blank[1]) {
    guess = likeliest_rows(scout, greys, given);
    if (guess != row_error_) glance = scout.look(greys, guess, given, Scout::Care::thorough);
  }
  if (!glance.is_trusted()) return;

  const Size size = greys[0].size();
  RowFit rows;
  // A large error is fitted again, from the better match that correcting it gives.
  for (int round = 0; round < 3; ++round) {
    rows = rows_;
    const kernels::ProbeMatches search{.seeds = glance.map,
                                       .reach_x = (glance.map.across + 1) / 2,
                                       .reach_y = glance.map.down + 1,
                                       .refinements = 3};
    rows.add(prober.run(queue, search, greys, guess, Prober::spacing_for(size, kRowProbes)));
    const RowError fitted = rows.correction();
    const double tilt_x = (fitted.per_x - guess.per_x) * size.width / 2;
    const double tilt_y = (fitted.per_y - guess.per_y) * size.height / 2;
    const double moved =
        std::abs(fitted.constant - guess.constant + tilt_x + tilt_y) + std::abs(tilt_x) + std::abs(tilt_y);
    guess = fitted;
    if (moved < 0.5 * glance.map.down) break;
    if (Glance better = scout.look(greys, guess, given, Scout::Care::thorough); better.is_trusted())
      glance = std::move(better);
  }
  rows_ = std::move(rows);
  row_error_ = guess;
  range_ = joined(range_, range_to_hold(glance));
  farthest_ = std::min(farthest_, glance.quantile(0.01));
  nearest_ = std::max(nearest_, glance.quantile(0.99));
  upper_ = std::max(upper_, glance.quantile(0.9));
}

bool PairSurvey::seems_swapped(double disparity_at_infinity) const {
  return range_ && upper_ < std::max(disparity_at_infinity, 0.0) - 1 && farthest_ < disparity_at_infinity - 2;
}

DisparityRange range_to_hold(const Glance& glance, double scale) {
  const double low = glance.quantile(0.0005);
  const double high = glance.quantile(0.9995);
  // What a coarse match misses is small, and so most likely near.
  const double doubt = glance.map.across + 2;
  return {static_cast<int>(std::floor((low - doubt - 0.03 * (high - low)) / scale)),
          static_cast<int>(std::ceil((high + doubt + 0.1 * (high - low)) / scale))};
}

DisparityRange joined(const std::optional<DisparityRange>& a, DisparityRange b) {
  return a ? DisparityRange{std::min(a->min, b.min), std::max(a->max, b.max)} : b;
}

}  // namespace seamline
