// Edits to a project's live inputs.
#pragma once

#include "compute/core/project.h"
#include "compute/media/live/capture_devices.h"

namespace seamline {

/// Plays every source that is a file as if it were live, or none of them.
void play_as_live(Project& project, bool on);
[[nodiscard]] bool plays_files_as_live(const Project& project);

/// How a device films. What is empty is left to the device.
struct CaptureMode {
  std::string code;
  std::optional<Size> size;
  std::optional<Rational> rate;
  bool operator==(const CaptureMode&) const = default;
};

[[nodiscard]] CaptureMode capture_mode(const Source& source);
/// Each once, the largest or the fastest first, for the parts of the mode that come before them.
[[nodiscard]] std::vector<Size> sizes_offered(const CaptureDevice& device, const CaptureMode& mode);
[[nodiscard]] std::vector<Rational> rates_offered(const CaptureDevice& device, const CaptureMode& mode);

/// A format, a size or a rate that the device does not offer with the rest of the mode is left to it. The
/// source's cameras follow a new size.
void set_capture_mode(Project& project, int source, const CaptureDevice& device, CaptureMode mode);

}  // namespace seamline
