#include "compute/stereo/pair_meter.h"

#include "compute/core/error.h"
#include "compute/stereo/finisher.h"
#include "compute/stereo/match_memory.h"
#include "compute/stereo/pair_survey.h"
#include "compute/stereo/rectifier.h"
#include "kernels/stereo/tidy.h"

namespace seamline {
namespace {

using kernels::DepthShape;

/// Where nothing tells of a better one.
constexpr DisparityRange kBlindRange{0, 127};
/// Of a coarse match's cells outside the range. Fewer may be false matches.
constexpr double kStrayShare = 0.005;
constexpr double kMostlyShare = 0.3;
constexpr double kLeastAgreement = 0.04;
constexpr double kMostRemainingRows = 0.6;
constexpr int kProbes = 300;
constexpr int kCloseSpacing = 12;

DisparityRange scaled(DisparityRange range, double scale) {
  return {static_cast<int>(std::floor(range.min * scale)), static_cast<int>(std::ceil(range.max * scale))};
}

/// The matchers work in steps of many disparities, so the rest of a step is free. It goes toward 0, and then
/// toward near things that a coarse match was too coarse for.
DisparityRange filled_out(DisparityRange range) {
  const int count = range.max - range.min + 1;
  const int spare = pieces_in(count, kernels::kShiftStep) * kernels::kShiftStep - count;
  const int below = std::clamp(range.min + 2, 0, spare / 2);
  return {range.min - below, range.max + spare - below};
}

DepthHint blank_hint(const std::array<bool, 2>& blank) {
  const char* subject = blank[0] && blank[1] ? "the pictures have"
                        : blank[0]           ? "the left picture has"
                                             : "the right picture has";
  return {DepthTrouble::blank, fmt::format("{} no detail to match, so there is no depth", subject)};
}

DepthHint swapped_hint(DisparityRange found, bool calibrated) {
  return {DepthTrouble::swapped,
          fmt::format("left and right seem to be swapped{}; swap them, or give the range {}:{} to keep the "
                      "negative disparities",
                      calibrated ? ", or the calibration is wrong" : "", found.min, found.max),
          found};
}

DepthHint short_range_hint(DisparityRange given, DisparityRange found, double share) {
  return {
      DepthTrouble::short_range,
      fmt::format(
          "about {:.0f}% of the scene lies outside the range {}:{}, and is left invalid; {}:{} would hold it",
          std::max(100 * share, 1.0), given.min, given.max, found.min, found.max),
      found};
}

}  // namespace

class PairMeter::Work {
 public:
  explicit Work(const std::shared_ptr<Device>& device)
      : device_(device),
        rectifier_(device),
        scout_(device),
        prober_(device),
        finisher_(device),
        distances_(device),
        matcher_(device) {}

  void forget() { survey_ = {}; }

  void learn(const Rectification& rectification, const DepthSettings& settings, Rational time,
             std::span<const Image> frames) {
    if (settings.disparities) check_memory(rectification.size, *settings.disparities, settings.method);
    learn_from(prepared(rectification, time, frames, false), settings);
  }

  DepthMap measure(const Rectification& full, const DepthSettings& settings, Rational time,
                   std::span<const Image> frames, double scale, bool pictures) {
    const Rectification rectification = scaled(full, scale);
    const std::optional<DisparityRange>& given = settings.disparities;
    if (given) check_memory(rectification.size, scaled(*given, scale), settings.method);
    if (survey_.frames() == 0 && scale != 1) learn_from(prepared(full, time, frames, false), settings);
    const RectifiedPair pair = prepared(rectification, time, frames, pictures);
    if (survey_.frames() == 0) learn_from(pair, settings);

    RowError row_error = survey_.row_error();
    row_error.constant *= scale;
    const Glance glance = scout_.look(pair.greys, row_error, scaled(given.value_or(DisparityRange{}), scale),
                                      Scout::Care::quick);
    DepthMap map{.left = pair.pictures[0],
                 .right = pair.pictures[1],
                 .view = rectification.view,
                 .unit = full.in_metres ? DepthUnit::metres : DepthUnit::relative,
                 .pair = full.pair,
                 .scale = scale,
                 .range = given ? *given : range_for(glance, scale)};
    const DisparityRange range = scaled(map.range, scale);
    check_memory(rectification.size, range, settings.method);

    DepthSettings unfilled = settings;
    unfilled.fill = false;
    const Disparities found = matcher_.match(pair.greys[0], pair.greys[1], range, unfilled, row_error);
    map.disparity = found.pixels;
    map.confidence = found.confidence;
    finisher_.clear_borders(queue(), pair.greys, settings, map.disparity,
                            full.corners ? Borders::filmed : Borders::drawn);
    judge(full, settings, pair, glance, row_error, map);
    triangulate(map);
    choose_scales(glance, map);
    map.valid_fraction = finisher_.valid_fraction(queue(), map.disparity);
    return map;
  }

 private:
  Queue& queue() { return matcher_.queue(); }

  RectifiedPair prepared(const Rectification& rectification, Rational time, std::span<const Image> frames,
                         bool pictures) {
    RectifiedPair pair = rectifier_.rectify(rectification, time, frames, pictures);
    finisher_.amplify(queue(), pair.greys);
    return pair;
  }

  void learn_from(const RectifiedPair& pair, const DepthSettings& settings) {
    survey_.add(scout_, prober_, queue(), pair.greys, settings.disparities.value_or(DisparityRange{}));
  }

  /// A GPU refuses by itself what it cannot give.
  void check_memory(Size size, DisparityRange range, StereoMethod method) {
    const std::int64_t bytes = bytes_to_match(size, range, method);
    if (device_->is_cuda() || bytes <= granted_bytes_) return;
    if (const std::int64_t free = free_host_bytes(); bytes > free) {
      constexpr double kGibibyte = 1 << 30;
      throw Error(
          "matching {}x{} over the range {}:{} needs {:.1f} GiB of memory, and {:.1f} GiB is free; {}scale "
          "the pictures down",
          size.width, size.height, range.min, range.max, static_cast<double>(bytes) / kGibibyte,
          static_cast<double>(free) / kGibibyte,
          method == StereoMethod::sgm ? "narrow the range, use the census method, or " : "");
    }
    granted_bytes_ = bytes;
  }

  [[nodiscard]] DisparityRange range_for(const Glance& glance, double scale) const {
    const std::optional<DisparityRange>& learnt = survey_.range();
    const DisparityRange usual = filled_out(learnt.value_or(kBlindRange));
    if (!glance.is_trusted() || (learnt && glance.share_outside(scaled(usual, scale)) < kStrayShare / 5))
      return usual;
    return filled_out(joined(learnt, range_to_hold(glance, scale)));
  }

  Probes probe(const RectifiedPair& pair, const RowError& row_error, const DepthMap& map, int spacing) {
    const Size size = map.disparity.size();
    const kernels::ShrunkMap seeds{grid_over<const float>(map.disparity), size.width, size.height};
    return prober_.run(queue(), {.seeds = seeds, .refinements = 2}, pair.greys, row_error, spacing);
  }

  /// Invalidates what the matcher cannot have got right, and says why.
  void judge(const Rectification& full, const DepthSettings& settings, const RectifiedPair& pair,
             const Glance& glance, const RowError& row_error, DepthMap& map) {
    const Size size = map.disparity.size();
    const auto give_up = [&](DepthHint hint) {
      launch(queue(), kernels::Invalidate{.to = grid_over<float>(map.disparity)}, extent_of(size));
      const Plane& confidences = map.confidence.view().planes[0];
      queue().zero(confidences.data, confidences.stride * size.height);
      map.hints.push_back(std::move(hint));
    };
    const DisparityRange range = scaled(map.range, map.scale);
    const double outside = glance.is_trusted() ? glance.share_outside(range) : 0;
    if (survey_.seems_swapped(full.view.disparity_at_infinity) && (!settings.disparities || outside > 0.5))
      return give_up(swapped_hint(survey_.range().value_or(map.range), !full.corners));

    const Probes probes = probe(pair, row_error, map, Prober::spacing_for(size, kProbes));
    if (!glance.is_trusted() && probes.agreement() < kLeastAgreement) {
      if (glance.blank[0] || glance.blank[1]) return give_up(blank_hint(glance.blank));
      return give_up({DepthTrouble::no_match,
                      "nothing in the pictures matches along their rows; check that they show one scene at "
                      "one time, and are rectified or have a calibration"});
    }
    report_rows(probes, row_error, map);
    if (glance.is_trusted() && (!settings.disparities || outside < kStrayShare)) return;

    launch(queue(),
           kernels::ClearUnvouched{.coarse = glance.map,
                                   .trusts_coarse = glance.is_trusted(),
                                   .strict = outside > kMostlyShare,
                                   .least = static_cast<float>(range.min),
                                   .most = static_cast<float>(range.max),
                                   .grid = probe(pair, row_error, map, kCloseSpacing).grid,
                                   .disparities = grid_over<float>(map.disparity)},
           extent_of(size));
    if (glance.is_trusted())
      map.hints.push_back(
          short_range_hint(map.range, joined(survey_.range(), range_to_hold(glance, map.scale)), outside));
  }

  void report_rows(const Probes& probes, const RowError& row_error, DepthMap& map) const {
    RowFit fit;
    fit.add(probes);
    const std::optional<RowReport> rows = fit.report(row_error);
    if (!rows) return;
    map.rows = {rows->measured_pixels / map.scale, rows->remaining_pixels / map.scale, survey_.row_error()};
    if (rows->remaining_pixels < kMostRemainingRows) return;
    map.hints.push_back(
        {DepthTrouble::row_error,
         fmt::format(
             "the pictures' rows are still {:.1f} px apart, which spoils the depth; calibrate the pair",
             map.rows->remaining_pixels)});
  }

  void triangulate(DepthMap& map) {
    map.distance = distances_.acquire(map.disparity.format());
    const auto run = [&]<DepthShape kShape> {
      launch(queue(),
             kernels::Triangulate<kShape>{.view = map.view,
                                          .disparities = grid_over<float>(map.disparity),
                                          .to = grid_over<float>(map.distance)},
             extent_of(map.size()));
    };
    if (map.view.shape == DepthShape::pinhole) return run.operator()<DepthShape::pinhole>();
    run.operator()<DepthShape::equal_angle>();
  }

  void choose_scales(const Glance& glance, DepthMap& map) const {
    double low = map.range.min * map.scale;
    double high = map.range.max * map.scale;
    // A range that was given may show only part of the scene.
    const auto narrow = [&](double farthest, double nearest) {
      if (farthest > high || nearest < low) return;
      low = std::max(low, farthest);
      high = std::min(high, nearest);
    };
    if (survey_.range()) {
      narrow(survey_.farthest() * map.scale, survey_.nearest() * map.scale);
    } else if (glance.is_trusted()) {
      narrow(glance.quantile(0.01), glance.quantile(0.99));
    }
    const double spare = std::max(0.03 * (high - low), 0.5 * map.scale);
    map.disparity_scale = {DepthQuantity::disparity, static_cast<float>(low - spare),
                           static_cast<float>(high + spare)};

    const kernels::DepthView& view = map.view;
    const auto least = static_cast<float>(0.5 * map.scale);
    const float far_parallax = std::max(map.disparity_scale.farthest - view.disparity_at_infinity, least);
    const float near_parallax =
        std::max(map.disparity_scale.nearest - view.disparity_at_infinity, far_parallax + least);
    const float product = view.baseline * view.focal.x;
    map.distance_scale = {DepthQuantity::distance, product / far_parallax, product / near_parallax};
  }

  std::shared_ptr<Device> device_;
  Rectifier rectifier_;
  Scout scout_;
  PairSurvey survey_;
  Prober prober_;
  Finisher finisher_;
  ImagePool distances_;
  std::int64_t granted_bytes_ = 0;
  StereoMatcher matcher_;  ///< Last, so that its work ends before the memory above goes.
};

PairMeter::PairMeter(std::shared_ptr<Device> device) : work_(std::make_unique<Work>(std::move(device))) {}

PairMeter::~PairMeter() = default;

DepthMap PairMeter::measure(const Rectification& rectification, const DepthSettings& settings, Rational time,
                            std::span<const Image> frames, double scale, bool pictures) {
  return work_->measure(rectification, settings, time, frames, scale, pictures);
}

void PairMeter::learn(const Rectification& rectification, const DepthSettings& settings, Rational time,
                      std::span<const Image> frames) {
  work_->learn(rectification, settings, time, frames);
}

void PairMeter::forget() {
  work_->forget();
}

}  // namespace seamline
