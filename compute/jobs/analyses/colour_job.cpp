#include "compute/jobs/analyses/colour_job.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "compute/analysis/colour_solver.h"
#include "compute/analysis/smooth_curve.h"
#include "compute/analysis/statistics.h"
#include "compute/device/host_converter.h"
#include "compute/jobs/footage/footage.h"
#include "compute/project/emor.h"
#include "compute/stitch/shading.h"

namespace seamline {
namespace {

using namespace analysis;

/// A clip with no more measurements than this keeps them all until its lenses are solved. A longer one is
/// first dipped into at a few places.
constexpr int kMostKept = 300;
/// Cameras that still differ by this much are not looking at the same things.
constexpr double kHopelessStops = 0.35;
/// Parallax and flare leave less than this in a camera's better overlaps.
constexpr double kStrangerStops = 0.25;

/// Measures the overlaps at even steps through the footage.
class Meter {
 public:
  Meter(const std::shared_ptr<Device>& device, const Project& project, const Progress& progress)
      : footage_(device, {.use = FootageUse::render, .on_note = progress.on_note}),
        converter_(device),
        progress_(progress) {
    footage_.follow(project);
    const Timeline timeline = footage_.timeline(progress.stop);
    if (timeline.frame_count == 0) throw Error("the cameras share no time; synchronise them first");
    // Auto-exposure takes some tenths of a second.
    const std::int64_t longest_stride = std::max<std::int64_t>((timeline.rate / 10).round(), 1);
    const std::int64_t stride = std::clamp<std::int64_t>(timeline.frame_count / 150, 1, longest_stride);
    for (std::int64_t frame = 0; frame < timeline.frame_count; frame += stride)
      times_.push_back(timeline.time_of(frame));
  }

  [[nodiscard]] const std::vector<Rational>& times() const { return times_; }

  /// `onwards` says that the next step will be wanted next.
  [[nodiscard]] OverlapSamples measure(OverlapSampler& sampler, int step, bool onwards) {
    const bool has_next = onwards && step + 1 < std::ssize(times_);
    footage_.read(times_[step], frames_, {has_next ? times_[step + 1] - times_[step] : 0, times_.back()},
                  progress_.stop);
    const ColourSpec colour = blended_colour(frames_, {});
    sampler.start(times_[step]);
    for (int source = 0; source < std::ssize(frames_); ++source) {
      progress_.check();
      if (frames_[source])
        sampler.read(source, converter_(frames_[source], PixelFormat::rgba64, colour).view());
    }
    return sampler.samples();
  }

 private:
  Footage footage_;
  HostConverter converter_;
  const Progress& progress_;
  std::vector<Rational> times_;
  std::vector<Image> frames_;
};

Gains gains_at(const Project& project, Rational time) {
  Gains gains;
  for (const Camera& camera : project.cameras) {
    const Correction& correction = camera.correction;
    const double green = correction.exposure_stops.at(time);
    gains.push_back({green + std::log2(correction.red_gain.at(time)), green,
                     green + std::log2(correction.blue_gain.at(time))});
  }
  return gains;
}

Curve as_gain(const Curve& stops) {
  std::vector<Key> keys = stops.keys();
  for (Key& key : keys) key.value = std::exp2(key.value);
  return keys.empty() ? std::exp2(stops.at(0)) : Curve(std::move(keys));
}

std::vector<Falloff> falloffs_of(const Project& project) {
  std::vector<Falloff> falloffs;
  for (const Camera& camera : project.cameras) falloffs.push_back({camera.correction.vignetting});
  return falloffs;
}

/// Each camera's gains through the clip, and which cameras they tie together.
class GainTracks {
 public:
  GainTracks(const Project& project, std::vector<Falloff> falloffs, const ColourOptions& options)
      : project_(project),
        falloffs_(std::move(falloffs)),
        options_(options),
        last_(project.cameras.size()),
        groups_(project.cameras.size()),
        tracks_(project.cameras.size()) {
    std::iota(groups_.begin(), groups_.end(), 0);
  }

  void add(Rational time, const OverlapSamples& samples) {
    if (!options_.white_balance) {
      const Gains given = gains_at(project_, time);
      for (std::size_t i = 0; i < last_.size(); ++i) {
        for (const int c : {0, 2}) last_[i][c] = last_[i][1] + given[i][c] - given[i][1];
      }
    }
    const FrameGains solved = solve_gains(samples, falloffs_, last_, options_.white_balance);
    last_ = solved.gains;
    times_.push_back(time);
    for (auto& camera : tracks_) {
      for (auto& track : camera) track.push_back(NAN);
    }
    for (const auto& [first, second] : solved.overlaps) {
      std::ranges::replace(groups_, int{groups_[second]}, int{groups_[first]});
      for (const int camera : {first, second}) {
        const auto [red, green, blue] = last_[camera];
        tracks_[camera][0].back() = green;
        tracks_[camera][1].back() = red - green;
        tracks_[camera][2].back() = blue - green;
      }
    }
  }

  /// The cameras that overlaps tie to this one, itself included.
  [[nodiscard]] std::vector<int> group_of(int camera) const {
    std::vector<int> members;
    for (int i = 0; i < std::ssize(groups_); ++i) {
      if (groups_[i] == groups_[camera]) members.push_back(i);
    }
    return members;
  }

  [[nodiscard]] std::vector<std::optional<Correction>> finish(const Progress& progress) {
    for (auto& camera : tracks_) std::ranges::for_each(camera, fill_gaps);
    std::vector<std::optional<Correction>> corrections(tracks_.size());
    for (int i = 0; i < std::ssize(tracks_); ++i) {
      progress.check();
      std::vector<int> anchors = group_of(i);
      if (anchors.size() < 2) continue;
      const std::optional<int> reference = project_.colour_reference;
      if (reference && groups_[*reference] == groups_[i]) anchors = {*reference};
      Correction& correction = corrections[i].emplace(project_.cameras[i].correction);
      correction.exposure_stops = curve_of(i, 0, anchors);
      if (options_.white_balance) {
        correction.red_gain = as_gain(curve_of(i, 1, anchors));
        correction.blue_gain = as_gain(curve_of(i, 2, anchors));
      }
      if (options_.vignetting) {
        correction.vignetting = falloffs_[i].terms;
        correction.vignetting_shift_pixels = vignetting_shift_of(project_.cameras[i]);
      }
    }
    return corrections;
  }

 private:
  /// Against the mean of the anchors.
  [[nodiscard]] Curve curve_of(int camera, int part, const std::vector<int>& anchors) const {
    std::vector<double> stops = tracks_[camera][part];
    const double limit = part == 0 ? 12 : 4;
    for (std::size_t step = 0; step < stops.size(); ++step) {
      for (const int anchor : anchors)
        stops[step] -= tracks_[anchor][part][step] / static_cast<double>(anchors.size());
      stops[step] = std::clamp(stops[step], -limit, limit);
    }
    return options_.over_time ? smooth_curve(times_, std::move(stops)) : quantile(stops, 0.5);
  }

  const Project& project_;
  std::vector<Falloff> falloffs_;
  ColourOptions options_;
  Gains last_;
  std::vector<int> groups_;
  std::vector<Rational> times_;
  /// For each camera: green's stops, and red's and blue's over green's. NaN where it had nothing to compare.
  std::vector<std::array<std::vector<double>, 3>> tracks_;
};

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

/// A few frames from all over the clip.
struct Dips {
  std::vector<Rational> times;
  std::vector<OverlapSamples> samples;

  [[nodiscard]] double difference_in(const Project& project) const {
    std::vector<double> differences;
    for (std::size_t i = 0; i < times.size(); ++i) {
      if (samples[i].empty()) continue;
      differences.push_back(mean_difference(samples[i], falloffs_of(project), gains_at(project, times[i])));
    }
    return quantile(differences, 0.5);
  }

  /// The camera whose overlaps agree least, if even its better ones disagree while the rest of the rig
  /// agrees.
  [[nodiscard]] std::optional<int> stranger(std::span<const Falloff> falloffs) const {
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

  /// The stops by which the project's gains take a good part of what was filmed unclipped past white.
  [[nodiscard]] double overexposure_in(const Project& project) const {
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
};

struct ResponseFit {
  double unexplained = 0;  ///< A share of the differences as filmed, since responses count stops differently.
  double spread_stops = 0;
};

ResponseFit fit_of(const Project& model, Meter& meter, const Progress& progress) {
  OverlapSampler sampler(model);
  const std::array frames{
      meter.measure(sampler, std::min(static_cast<int>(meter.times().size()) / 2, 10), false)};
  const std::vector<Falloff> falloffs = solve_falloff(model, frames, progress);
  const Gains none(model.cameras.size());
  const Gains gains = solve_gains(frames[0], falloffs, none, true).gains;
  const auto [least, most] = std::ranges::minmax(gains, {}, [](const auto& stops) { return stops[1]; });
  return {typical_difference(frames[0], falloffs, gains) /
              (1e-6 + typical_difference(frames[0], std::vector<Falloff>(none.size()), none)),
          most[1] - least[1]};
}

/// The project with another response, if one explains the overlaps clearly better than its own. Hugin gives
/// every camera a curve that may never have been fitted, and cameras that differ by stops show their own.
Project with_fitting_response(const Project& project, Meter& meter, const Progress& progress) {
  const ResponseFit own = fit_of(project, meter, progress);
  Project best = project;
  double to_beat = 0.85 * own.unexplained;
  const auto consider = [&](const std::vector<double>& response, double gamma) {
    Project model = project;
    for (Camera& camera : model.cameras)
      std::tie(camera.correction.response, camera.correction.gamma) = std::pair(response, gamma);
    const double unexplained = fit_of(model, meter, progress).unexplained;
    if (unexplained < to_beat) std::tie(best, to_beat) = std::pair(model, unexplained);
  };
  const auto is_plain = [](const Camera& camera) { return camera.correction.response.empty(); };
  if (!std::ranges::all_of(project.cameras, is_plain)) consider({}, Correction().gamma);
  constexpr double kTellingStops = 1.5;
  if (own.spread_stops < kTellingStops) return best;
  for (const double shoulder : {0.0, -1.5, -3.0}) consider(emor_response({shoulder}), kEmorGamma);
  return best;
}

void darken(ColourMatch& match, double stops) {
  for (std::optional<Correction>& correction : match.corrections) {
    if (!correction) continue;
    Curve& exposure = correction->exposure_stops;
    std::vector<Key> keys = exposure.keys();
    for (Key& key : keys) key.value -= stops;
    exposure = keys.empty() ? exposure.at(0) - stops : Curve(std::move(keys));
  }
}

void explain(const Project& project, const GainTracks& tracks, ColourMatch& match) {
  std::vector<int> alone;
  int groups = 0;
  for (int i = 0; i < std::ssize(project.cameras); ++i) {
    if (project.cameras[i].enabled && !match.corrections[i]) alone.push_back(i);
    if (match.corrections[i] && tracks.group_of(i).front() == i) ++groups;
  }
  if (!alone.empty()) {
    match.notes.push_back(fmt::format(
        "camera{} {}: no overlap that is neither black nor clipped, so the colour stays as it was",
        alone.size() > 1 ? "s" : "", fmt::join(alone, ", ")));
  }
  if (groups > 1) {
    match.notes.push_back(fmt::format(
        "the cameras form {} groups that do not overlap, so each was matched within itself", groups));
  }
  if (project.colour_reference && groups > 0 && !match.corrections[*project.colour_reference]) {
    match.notes.push_back(
        fmt::format("the reference, camera {}, could not be compared, so the others meet at their mean",
                    *project.colour_reference));
  }
}

}  // namespace

bool ColourMatch::matched_any() const {
  return std::ranges::any_of(corrections, [](const auto& correction) { return correction.has_value(); });
}

ColourMatch match_colours(const std::shared_ptr<Device>& device, const Project& project,
                          const ColourOptions& options, const Progress& progress) {
  const auto cameras = static_cast<int>(project.cameras.size());
  const auto nothing = [&](const char* reason) {
    return ColourMatch{.corrections = std::vector<std::optional<Correction>>(cameras), .notes = {reason}};
  };
  if (std::ranges::count_if(project.cameras, &Camera::enabled) < 2)
    return nothing("it takes two cameras to match colours");
  Meter meter(device, project, progress);
  // Values that are kept were made for the curve that they have.
  const Project model =
      options.white_balance && options.vignetting ? with_fitting_response(project, meter, progress) : project;
  OverlapSampler sampler(model);
  sampler.start(meter.times().front());
  if (!sampler.has_patches())
    return nothing("no cameras overlap, so their colours cannot be matched; calibrate them first");

  const auto steps = static_cast<int>(meter.times().size());
  const int dip_count = std::min(steps, std::clamp(64 / cameras, 1, 5));
  const bool keeps_all = options.over_time && steps <= kMostKept;
  const int total = (keeps_all ? 0 : dip_count) + (options.over_time ? steps : 0) + 1;
  int done = 0;
  const auto measure = [&](int step, bool onwards) {
    progress.step(done++, total);
    return meter.measure(sampler, step, onwards);
  };

  std::vector<OverlapSamples> kept;
  for (int step = 0; step < steps && keeps_all; ++step) kept.push_back(measure(step, true));
  Dips dips;
  for (int dip = 0; dip < dip_count; ++dip) {
    const auto step = static_cast<int>((dip + 0.5) * steps / dip_count);
    dips.times.push_back(meter.times()[step]);
    dips.samples.push_back(keeps_all ? kept[step] : measure(step, false));
  }

  const std::vector<Falloff> falloffs =
      options.vignetting ? solve_falloff(model, dips.samples, progress) : falloffs_of(model);
  if (const std::optional<int> stranger = dips.stranger(falloffs)) {
    // It has had a say in the response and the falloffs too.
    Project rest = project;
    rest.cameras[*stranger].enabled = false;
    ColourMatch match = match_colours(device, rest, options, progress);
    match.notes.push_back(fmt::format(
        "camera {}: its overlaps do not agree under any gain, so its colour stays as it was; check that it "
        "belongs to this take, and is synchronised and calibrated",
        *stranger));
    return match;
  }

  GainTracks tracks(model, falloffs, options);
  const std::vector<Rational>& times = options.over_time ? meter.times() : dips.times;
  const std::vector<OverlapSamples>& ready = options.over_time ? kept : dips.samples;
  for (int step = 0; step < std::ssize(times); ++step) {
    progress.check();
    tracks.add(times[step], ready.empty() ? measure(step, true) : ready[step]);
  }

  ColourMatch match{.corrections = tracks.finish(progress), .frames = static_cast<int>(times.size())};
  Project matched = model;
  apply_colours(matched, match);
  // Cameras that were exposed for the sky would lose it at the mean of those exposed for the ground.
  if (!model.colour_reference) darken(match, dips.overexposure_in(matched));
  match.before_stops = dips.difference_in(model);
  match.after_stops = dips.difference_in(matched);
  progress.step(total, total);
  if (match.after_stops > kHopelessStops) {
    return nothing(
        "the cameras show different things where they overlap, so their colours cannot be matched; "
        "synchronise and calibrate them first");
  }
  explain(model, tracks, match);
  return match;
}

void set_colour_reference(Project& project, std::optional<int> reference) {
  project.colour_reference = reference;
  std::vector<Correction> anchors;
  for (int i = 0; i < std::ssize(project.cameras); ++i) {
    if (reference ? i == *reference : project.cameras[i].enabled)
      anchors.push_back(project.cameras[i].correction);
  }
  for (const auto part : {&Correction::exposure_stops, &Correction::red_gain, &Correction::blue_gain}) {
    const bool is_gain = part != &Correction::exposure_stops;
    const auto stops_of = [&](const Correction& correction, Rational time) {
      const double value = (correction.*part).at(time);
      return is_gain ? std::log2(value) : value;
    };
    std::set<Rational> keyed{0};
    for (const Camera& camera : project.cameras) {
      for (const Key& key : (camera.correction.*part).keys()) keyed.insert(key.time);
    }
    const std::vector<Rational> times(keyed.begin(), keyed.end());
    std::vector<double> origin(times.size());
    for (std::size_t i = 0; i < times.size(); ++i) {
      for (const Correction& anchor : anchors)
        origin[i] += stops_of(anchor, times[i]) / static_cast<double>(anchors.size());
    }
    for (Camera& camera : project.cameras) {
      std::vector<double> stops;
      for (std::size_t i = 0; i < times.size(); ++i)
        stops.push_back(stops_of(camera.correction, times[i]) - origin[i]);
      const Curve curve = thinned(times, stops, 0.004);
      camera.correction.*part = is_gain ? as_gain(curve) : curve;
    }
  }
}

void apply_colours(Project& project, const ColourMatch& match) {
  for (std::size_t i = 0; i < match.corrections.size(); ++i) {
    if (!match.corrections[i]) continue;
    Correction& correction = project.cameras.at(i).correction;
    Trim trim = std::move(correction.trim);
    correction = *match.corrections[i];
    correction.trim = std::move(trim);
  }
}

}  // namespace seamline
