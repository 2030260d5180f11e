// Runs the jobs that read footage on pictures just taken from a running rig.
#pragma once

#include <type_traits>

#include "compute/jobs/setup/automatic.h"
#include "compute/live/live_take.h"

namespace seamline {

/// A few pictures over a second and a half, and the way back from what a job made of them.
class LiveAnalysis {
 public:
  /// `project` is the one that the rig follows. Cameras that are not live are a note. Throws as LiveTake.
  LiveAnalysis(const LiveRig& rig, const Project& project, const Progress& progress = {});

  /// Give this to the job in place of the live project.
  [[nodiscard]] const Project& project() const { return take_.project(); }
  /// The live project with what a job changed in project(). What it made vary over the take becomes constant.
  [[nodiscard]] Project live_again(Project result) const;

 private:
  Project live_;
  LiveTake take_;
};

/// Calls `work(const Project&, const Progress&)`, which returns a Project or a struct with one called
/// `project`, and returns the same for the live project. With no rig it only calls `work`.
///
///     analyse_live(rig, project, progress, [&](const Project& take, const Progress& part) {
///       return calibrate(device, take, {}, part);
///     });
template <class Work>
[[nodiscard]] auto analyse_live(const LiveRig* rig, const Project& project, const Progress& progress,
                                const Work& work) {
  if (rig == nullptr) return work(project, progress);
  const LiveAnalysis analysis(*rig, project, progress);
  auto result = work(analysis.project(), progress);
  if constexpr (std::is_same_v<decltype(result), Project>) {
    result = analysis.live_again(std::move(result));
  } else {
    result.project = analysis.live_again(std::move(result.project));
  }
  return result;
}

/// As run_automatic(), whose callbacks and result here have live projects. The sync stage is find_delays(),
/// and never fails. `rig` follows the project as those delays change it.
[[nodiscard]] AutomaticResult run_automatic_live(LiveRig& rig, Project project, AutomaticOptions options = {},
                                                 const Progress& progress = {});

/// Finds where one camera points now, from its overlaps. Its lens, the other cameras and the horizon stay
/// exactly as they are; control points on it, which the knock made wrong, go. It reads a project of files, so
/// for a show pass it to analyse_live(). Throws as calibrate() does.
[[nodiscard]] Calibration recalibrate_camera(const std::shared_ptr<Device>& device, const Project& project,
                                             int camera, const Progress& progress = {});

}  // namespace seamline
