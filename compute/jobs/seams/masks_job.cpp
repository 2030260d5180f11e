#include "compute/jobs/seams/masks_job.h"

#include <algorithm>
#include <utility>

#include "compute/jobs/seams/shot_job.h"

namespace seamline {
namespace {

/// Enough to find what stays in an overlap. The planner looks at every frame for what passes through.
constexpr std::int64_t kMostFramesMeasured = 24;

/// The footage, open, and the job's frames of it.
struct Take {
  Take(const std::shared_ptr<Device>& device, const Project& project, const MasksJob& job,
       const Progress& progress)
      : footage(device, {.use = FootageUse::render, .on_note = progress.on_note}) {
    if (std::ranges::none_of(project.cameras, &Camera::enabled))
      throw Error("the project has no enabled camera, and so no seams");
    footage.follow(project);
    timeline = footage.timeline(progress.stop);
    const std::int64_t count = timeline.frame_count;
    if (count == 0) throw Error("the cameras share no span of time; check their offsets");
    if (job.first_frame < 0 || (job.end_frame && *job.end_frame <= job.first_frame))
      throw Error("the range of frames is empty");
    if (job.first_frame >= count)
      throw Error("there is no frame {}; the frames are 0 to {}", job.first_frame, count - 1);
    first = job.first_frame;
    end = std::min(job.end_frame.value_or(count), count);
  }

  [[nodiscard]] Rational start() const { return timeline.time_of(first); }

  Footage footage;
  Timeline timeline;
  std::int64_t first = 0, end = 0;
};

StitchCost cost_over(Take& take, Optimiser& optimiser, const Progress& progress) {
  const std::int64_t length = take.end - take.first;
  const std::int64_t count = std::min(length, kMostFramesMeasured);
  const auto time_of = [&](std::int64_t i) {
    return take.timeline.time_of(take.first + (2 * i + 1) * length / (2 * count));
  };
  StitchCost sum;
  std::vector<Image> frames;
  for (std::int64_t i = 0; i < count; ++i) {
    progress.step(i, count);
    const Rational step = i + 1 < count ? time_of(i + 1) - time_of(i) : 0;
    take.footage.read(time_of(i), frames, {step, time_of(count - 1)}, progress.stop);
    sum += optimiser.measure(time_of(i), frames);
  }
  return sum;
}

}  // namespace

MasksResult optimise_masks(const std::shared_ptr<Device>& device, const Project& project, const MasksJob& job,
                           const Progress& progress) {
  Take take(device, project, job, progress);
  Optimiser optimiser(device);
  optimiser.follow(project, take.start());
  StitchCost cost = cost_over(take, optimiser, progress);
  const int frames_measured = cost.frames;
  optimiser.set_cost(std::move(cost));
  for (const std::string& remark : optimiser.remarks()) progress.note(remark);

  const SeamSolution& solution = optimiser.solve(progress);
  MasksResult result{.order = solution.order,
                     .cost_before = solution.cost_before,
                     .cost_in_order = solution.cost_in_order,
                     .cost_after = solution.cost_after,
                     .frames_measured = frames_measured};
  result.planned = !job.fixed && take.end - take.first > 1;
  std::vector<SeamKey> keys =
      result.planned ? plan_shot(device, project, take.footage, take.first, take.end, optimiser, progress)
                     : std::vector<SeamKey>{{take.start(), 0, optimiser.masks(solution.owners)}};
  result.keys = keys_with(project.seams.keys, std::move(keys), take.timeline, take.first, take.end);
  return result;
}

std::vector<SeamKey> keys_with_masks(const std::shared_ptr<Device>& device, const Project& project,
                                     const std::vector<Raster>& masks, const MasksJob& job,
                                     const Progress& progress) {
  const Take take(device, project, job, progress);
  return keys_with(project.seams.keys, {{take.start(), 0, masks}}, take.timeline, take.first, take.end);
}

std::vector<Raster> first_masks(const std::shared_ptr<Device>& device, const Project& project,
                                const MasksJob& job, const Progress& progress) {
  const Rational time = Take(device, project, job, progress).start();
  if (!project.seams.keys.empty()) {
    const std::vector<Raster>& masks = project.seams.keys[seam_fade_at(project.seams, time).from].masks;
    if (std::ranges::any_of(masks, &Raster::operator bool)) return masks;
  }
  Optimiser optimiser(device);
  optimiser.follow(project, time);
  return optimiser.masks(optimiser.owners_of({}));
}

std::vector<SeamKey> refeathered_keys(Optimiser& optimiser, const Project& project,
                                      const Progress& progress) {
  const std::vector<SeamKey>& before = project.seams.keys;
  std::vector<SeamKey> keys = before;
  const auto coverage_of = [&](const SeamKey& key) {
    optimiser.follow(project, key.time);
    return optimiser.coverage();
  };
  // A planned shot keeps coming back to the same seams, whose keys then share their masks.
  std::vector<std::size_t> distinct;
  std::shared_ptr<const Coverage> coverage;
  for (std::size_t i = 0; i < keys.size(); ++i) {
    progress.step(static_cast<std::int64_t>(i), std::ssize(keys));
    // Such a key stands for the stitch's own seams, which follow the feather by themselves.
    if (std::ranges::none_of(keys[i].masks, &Raster::operator bool)) continue;
    if (const auto now = coverage_of(keys[i]); std::exchange(coverage, now) != now) distinct.clear();
    const auto twin = std::ranges::find(
        distinct, before[i].masks, [&](std::size_t k) -> const auto& { return before[k].masks; });
    if (twin != distinct.end()) {
      keys[i].masks = keys[*twin].masks;
    } else {
      keys[i].masks = optimiser.masks(optimiser.owners_of(before[i].masks));
      distinct.push_back(i);
    }
  }
  return keys;
}

}  // namespace seamline
