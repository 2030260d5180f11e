#pragma once

#include "compute/project/project_file.h"

namespace seamline {

/// Reads two or more cameras with their positions: OpenCV's stereo calibration, Middlebury's calib.txt, or
/// whatever open_project() does. `picture` is for a file that does not give the size. Throws Error, naming
/// the file.
[[nodiscard]] OpenedProject open_pair_calibration(const std::filesystem::path& path, Size picture);

}  // namespace seamline
