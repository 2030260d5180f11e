#include "compute/jobs/analyses/colour_meter.h"

#include <algorithm>

#include "compute/analysis/colour_solver.h"
#include "compute/project/emor.h"
#include "compute/stitch/shading.h"

namespace seamline::analysis {
namespace {

struct ResponseFit {
  double unexplained = 0;  ///< A share of the differences as filmed, since responses count stops differently.
  double spread_stops = 0;
};

ResponseFit fit_of(const Project& model, ColourMeter& meter, const Progress& progress) {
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

}  // namespace

ColourMeter::ColourMeter(const std::shared_ptr<Device>& device, const Project& project,
                         const Progress& progress)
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

OverlapSamples ColourMeter::measure(OverlapSampler& sampler, int step, bool onwards) {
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

Project with_fitting_response(const Project& project, ColourMeter& meter, const Progress& progress) {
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

}  // namespace seamline::analysis
