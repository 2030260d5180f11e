#include "compute/jobs/setup/line_up.h"

#include <algorithm>

#include "compute/jobs/analyses/calibrate_job.h"
#include "compute/jobs/analyses/level_job.h"
#include "compute/jobs/analyses/sync_clips.h"
#include "compute/jobs/footage/footage.h"

namespace seamline {
namespace {

Timeline timeline_for(const std::shared_ptr<Device>& device, const Project& project,
                      const Progress& progress) {
  Footage footage(device, {.use = FootageUse::render});
  footage.follow(project);
  return footage.timeline(progress.stop);
}

/// Whether its videos are separate recordings, which need not have started together.
bool needs_sync(const Project& project, const Progress& progress) {
  return sync_clips_of(project, progress).size() > 1;
}

}  // namespace

std::optional<Project> lined_up(const std::shared_ptr<Device>& device, const Project& project,
                                const Progress& progress) {
  constexpr std::ptrdiff_t kMostCameras = 8;
  const std::ptrdiff_t guessed =
      std::ranges::count(project.cameras, Provenance::guessed, &Camera::provenance);
  if (guessed != std::ssize(project.cameras) || guessed < 2 || guessed > kMostCameras) return std::nullopt;
  const Timeline timeline = timeline_for(device, project, progress);
  if (timeline.frame_count == 0) return std::nullopt;
  // The first frame may be part of a fade.
  const Rational time = timeline.time_of(timeline.frame_count / 2);
  try {
    auto [found, report] = calibrate(device, project, {.times = {time}}, progress);
    // One frame's noise would only unsettle a guess that is right.
    if (report.error_before_pixels && *report.error_before_pixels < 2 * report.error_pixels + 0.5) {
      found = project;
    }
    found.horizon = find_level(device, found, {.time = time}, {.stop = progress.stop}).horizon;
    if (needs_sync(project, progress)) {
      // The frames may be of different moments, so nothing later may build on this.
      found.control_points.clear();
      for (Camera& camera : found.cameras) camera.provenance = Provenance::guessed;
    }
    return std::move(found);
  } catch (const CalibrationError& error) {
    if (progress.on_note)
      progress.on_note(fmt::format("lining up failed, so the cameras stay as guessed: {}", error.what()));
    return std::nullopt;
  }
}

}  // namespace seamline
