// Writes a gyro's readings into video files, as three kinds of camera do.
#pragma once

#include <filesystem>

#include "compute/core/gyro.h"

namespace seamline::test {

enum class GyroFormat { insta_codes, insta_doubles, gpmf, camm };

/// `video` is an MP4 with one track. The readings are instants, evenly spaced from zero, in metres a second
/// squared.
void write_with_gyro(const std::filesystem::path& video, const std::filesystem::path& to, GyroFormat format,
                     const GyroLog& readings);

}  // namespace seamline::test
