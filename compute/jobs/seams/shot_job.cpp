#include "compute/jobs/seams/shot_job.h"

#include <algorithm>
#include <future>

#include "compute/masks/shot/planner.h"

namespace seamline {
namespace {

/// Moves are planned on a grid no wider than this, and laid over the optimiser's finer seams.
constexpr int kPlanningWidth = 512;

/// Whether each stroke that has keys shows at all.
std::vector<bool> keyed_strokes_at(const Project& project, std::optional<Rational> time) {
  std::vector<bool> on;
  for (const Camera& camera : project.cameras) {
    for (const Stroke& stroke : camera.strokes) {
      if (!stroke.strength.keys().empty()) on.push_back(time && stroke.strength.at(*time) > 0);
    }
  }
  return on;
}

/// The project with each of those strokes wholly on or off, and no seam keys.
Project with_strokes(Project project, const std::vector<bool>& on) {
  project.seams.keys.clear();
  auto next = on.begin();
  for (Camera& camera : project.cameras) {
    for (Stroke& stroke : camera.strokes) {
      if (!stroke.strength.keys().empty()) stroke.strength = *next++ ? 1.0 : 0.0;
    }
  }
  return project;
}

/// Lets a key share the masks that it has in common with an earlier one.
void share_masks(std::vector<Raster>& masks, const std::vector<Raster>& earlier) {
  for (std::size_t i = 0; i < earlier.size(); ++i) {
    if (masks[i] == earlier[i]) masks[i] = earlier[i];
  }
}

}  // namespace

std::vector<SeamKey> plan_shot(const std::shared_ptr<Device>& device, const Project& project,
                               Footage& footage, std::int64_t first, std::int64_t end, Optimiser& steady,
                               const Progress& progress) {
  const Timeline timeline = footage.timeline(progress.stop);
  const Rational start = timeline.time_of(first);
  const Progress quiet{.stop = progress.stop};
  const std::vector<bool> none = keyed_strokes_at(project, {});
  steady.follow(with_strokes(project, none), start);
  const Owners unpainted = steady.solve(quiet).owners;
  const Grid grid = steady.coverage()->grid;

  Owners home;
  std::vector<CameraSet> allowed;
  std::vector<Raster> home_masks;
  std::vector<SeamKey> keys;
  const auto add_key = [&](const shot::SeamMove& move) {
    const Owners owners = shot::refine(move, grid, home, allowed);
    std::vector<Raster> masks = owners == home ? home_masks : steady.masks(owners);
    share_masks(masks, home_masks);
    if (!keys.empty()) share_masks(masks, keys.back().masks);
    if (!keys.empty() && masks == keys.back().masks) return;
    keys.push_back(
        {timeline.time_of(first + move.frame), Rational(move.fade_frames) / timeline.rate, std::move(masks)});
  };
  const double band_degrees = project.blend == Blend::hard ? 0 : project.feather_degrees / 2;
  shot::ShotPlanner planner(
      {end - first, timeline.rate.to_double(), static_cast<float>(band_degrees * kernels::kPi / 180)},
      add_key, quiet);

  Optimiser coarse(device);
  std::optional<std::vector<bool>> painted;
  std::vector<Image> pictures;
  // The planner takes each frame on a thread of its own, while the next is measured.
  std::future<void> planning;
  const auto finish_planning = [&] {
    if (planning.valid()) planning.get();
  };
  for (std::int64_t frame = first; frame < end; ++frame) {
    progress.step(frame - first, end - first);
    const Rational time = timeline.time_of(frame);
    if (std::vector<bool> on = keyed_strokes_at(project, time); on != painted) {
      finish_planning();
      planner.settle_all();
      Project now = with_strokes(project, on);
      steady.follow(now, start);
      home = on == none ? unpainted : steady.honour_paint(unpainted, quiet);
      allowed = steady.allowed();
      home_masks = steady.masks(home);
      now.seams.settings.panorama_width = std::min(kPlanningWidth, grid.width);
      coarse.follow(now, start);
      const Grid small = coarse.coverage()->grid;
      planner.set_home(small, shot::resample(grid, home, small), coarse.allowed());
      painted = std::move(on);
    }
    footage.read(time, pictures, {Rational(1) / timeline.rate, timeline.time_of(end - 1)}, progress.stop);
    StitchCost cost = coarse.measure(time, pictures);
    shot::Colours colours = shot::colours_of(*cost.coverage, coarse.appearances());
    finish_planning();
    planning = std::async(std::launch::async, &shot::ShotPlanner::add, &planner, std::move(colours),
                          std::move(cost));
  }
  finish_planning();
  return keys;
}

}  // namespace seamline
