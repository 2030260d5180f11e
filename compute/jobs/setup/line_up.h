#pragma once

#include <memory>
#include <optional>

#include "compute/core/progress.h"
#include "compute/core/project.h"
#include "compute/device/device.h"

namespace seamline {

/// Makes a new project fit to render at once: calibrates and levels a guessed rig of two to eight cameras on
/// one frame. A guess that is right already is only levelled. Nothing for another rig, or if its overlaps do
/// not agree. Throws Error if the footage cannot be read, and Cancelled.
[[nodiscard]] std::optional<Project> lined_up(const std::shared_ptr<Device>& device, const Project& project,
                                              const Progress& progress = {});

}  // namespace seamline
