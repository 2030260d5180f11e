// Matches the cameras' exposure, white balance and vignetting. docs/methods.md describes the method.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "compute/core/progress.h"
#include "compute/core/project.h"
#include "compute/device/device.h"

namespace seamline {

/// What is switched off stays as the project has it.
struct ColourOptions {
  bool white_balance = true;
  bool vignetting = true;
  bool over_time = true;  ///< Follow auto-exposure with curves. Otherwise each camera gets constants.
};

struct ColourMatch {
  /// One for each of the project's cameras; absent where a camera is off or shares no usable picture.
  std::vector<std::optional<Correction>> corrections;
  /// The typical difference between two cameras in their overlap, in stops, without the trims.
  double before_stops = 0, after_stops = 0;
  int frames = 0;  ///< How many were measured.
  /// A line for the user about each camera that was left as it was.
  std::vector<std::string> notes;

  [[nodiscard]] bool matched_any() const;
};

/// Needs a calibrated and synchronised project, and honours its colour_reference. The footage is read once,
/// forwards. It blocks, and throws Cancelled, or Error if a source cannot be read; cameras without overlaps
/// are not an error. Any thread.
[[nodiscard]] ColourMatch match_colours(const std::shared_ptr<Device>& device, const Project& project,
                                        const ColourOptions& options = {}, const Progress& progress = {});

/// Chooses the reference, and moves every camera's solved gains alike so that it is as filmed. The cameras
/// stay matched, and no footage is read.
void set_colour_reference(Project& project, std::optional<int> reference);

/// Stores the solved values, and leaves the trims. The project has the cameras that it had for the job.
void apply_colours(Project& project, const ColourMatch& match);

}  // namespace seamline
