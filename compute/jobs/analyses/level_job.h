// Levels a project's horizon from its footage. docs/automatic.md describes the method.
#pragma once

#include <memory>
#include <string>

#include "compute/core/progress.h"
#include "compute/core/project.h"
#include "compute/device/device.h"

namespace seamline {

struct LevelOptions {
  /// Keep the direction that is now in the middle of the panorama. Otherwise the front is the first camera's
  /// direction, or the middle of a partial arc.
  bool keep_front = false;
  std::optional<Rational> time;  ///< Of the one frame to look at. When absent, a few from the whole take.
};

enum class LevelEvidence {
  rig,    ///< The pictures did not say: the rig is taken to have stood upright.
  sky,    ///< They said which side of the rig was up, but not how it leant.
  lines,  ///< Upright edges, or the horizon.
};

struct Levelling {
  Orientation horizon;  ///< Constant. Store it in Project::horizon.
  LevelEvidence evidence = LevelEvidence::rig;
  double confidence = 0;    ///< From 0 to 1; at least a half for LevelEvidence::lines.
  double turn_degrees = 0;  ///< Between the old way up and the new.
};

/// Needs a calibrated project. A rig that moves is levelled for its usual attitude over a few frames. It
/// blocks, and throws Cancelled, or Error if a source cannot be read; a lack of evidence is not an error. Any
/// thread.
[[nodiscard]] Levelling find_level(const std::shared_ptr<Device>& device, const Project& project,
                                   const LevelOptions& options = {}, const Progress& progress = {});

/// One line: "turned by 3.2° to stand upright edges straight".
[[nodiscard]] std::string summary_of(const Levelling& levelling);

}  // namespace seamline
