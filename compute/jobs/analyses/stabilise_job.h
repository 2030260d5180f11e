// Measures how a rig turned over its shot. docs/methods.md describes the method.
#pragma once

#include <memory>
#include <string>

#include "compute/core/progress.h"
#include "compute/core/project.h"
#include "compute/device/device.h"

namespace seamline {

struct StabiliseOptions {
  /// When absent, a gyro if the footage has one that agrees with the pictures, and otherwise the pictures.
  std::optional<MotionOrigin> origin;
};

struct Steadied {
  /// The project's own settings with the new motion, baked. Smoothing is switched on if it was off.
  Stabilisation stabilisation;
  std::int64_t frames = 0;
  std::int64_t lost_frames = 0;  ///< Across which the rig is taken not to have turned.
  bool knows_up = false;         ///< From gravity or upright edges, and not only from the rig's usual lean.
  double shake_degrees = 0;      ///< See steady::shake_degrees().
  std::vector<std::string> notes;
};

/// Needs a calibrated project. It decodes the footage once, in memory that does not grow with the pictures.
/// It blocks, and throws Cancelled, or Error if a source cannot be read, is live, or shows no motion that can
/// be measured. Any thread.
[[nodiscard]] Steadied stabilise(const std::shared_ptr<Device>& device, const Project& project,
                                 const StabiliseOptions& options = {}, const Progress& progress = {});

/// One line: "the pictures show 1.25° of shake over 300 frames".
[[nodiscard]] std::string summary_of(const Steadied& steadied);

}  // namespace seamline
