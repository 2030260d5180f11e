// The motion that a camera recorded beside its pictures.
#pragma once

#include "compute/core/gyro.h"
#include "compute/core/progress.h"
#include "compute/core/project.h"

namespace seamline {

/// From an Insta360 trailer, a GoPro GPMF track or a CAMM track, through all the source's chapters and on its
/// clock. Faster samples are averaged down to about 200 a second. Empty if there are none; what is damaged is
/// left out. Throws Cancelled, or Error if a file cannot be read.
[[nodiscard]] GyroLog read_gyro(const Source& source, const Progress& progress = {});

}  // namespace seamline
