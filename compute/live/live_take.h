#pragma once

#include "compute/core/progress.h"
#include "compute/live/live_rig.h"

namespace seamline {

/// Some instants of a running rig as ordinary footage, so that any analysis can read them while the show goes
/// on. The files are temporary, and go with this object.
class LiveTake {
 public:
  /// Keeps `count` instants from now on, `step_seconds` apart, which takes that long. `project` is the one
  /// that the rig follows. Throws Error if no camera is live, and Cancelled.
  LiveTake(const LiveRig& rig, const Project& project, int count, Rational step_seconds,
           const Progress& progress = {});
  LiveTake(const LiveTake&) = delete;
  LiveTake& operator=(const LiveTake&) = delete;
  ~LiveTake();

  /// The same project, but its sources are the take's files, which start together at time zero and have a
  /// frame for each instant. A camera that was not live throughout is disabled. Copy an analysis's results
  /// back from it, but neither `sources` nor `enabled`.
  [[nodiscard]] const Project& project() const { return project_; }
  /// The cameras that were disabled for that reason.
  [[nodiscard]] const std::vector<int>& absent_cameras() const { return absent_cameras_; }

 private:
  std::filesystem::path folder_;
  Project project_;
  std::vector<int> absent_cameras_;
};

}  // namespace seamline
