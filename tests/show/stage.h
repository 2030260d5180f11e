// Small rigs for shows, and FFmpeg's judgement of what comes out.
#pragma once

#include "compute/core/project.h"
#include "tests/cli/workspace.h"
#include "tests/support/scene.h"

namespace seamline::test {

inline constexpr int kStageRate = 30;

/// A still scene with detail of every size, which repeats nowhere.
[[nodiscard]] glm::vec3 backdrop(const glm::vec3& direction);

/// Four fisheyes in a ring, with sides of 1920x1440 divided by `shrink`, and no files.
[[nodiscard]] Project ring_rig(int shrink);

/// Writes cam0.mp4 and so on into `folder`, and returns the rig with them as its sources. Half way through
/// each second, camera 0 flashes and beeps.
[[nodiscard]] Project film_stage(Project rig, const Workspace& folder, int seconds);

/// The mean brightness of a patch in the middle of each frame, at a steady kStageRate.
[[nodiscard]] std::vector<std::uint8_t> middle_brightness(const Workspace& folder, const QString& file);

/// For each beep that has a flash near it, its time and how much later than the flash it starts. It leaves
/// out those that follow a break of either, and flashes whose length a dropped frame has changed.
struct Beep {
  double seconds = 0;
  double late_seconds = 0;
};
[[nodiscard]] std::vector<Beep> beeps_in(const Workspace& folder, const QString& file);

}  // namespace seamline::test
