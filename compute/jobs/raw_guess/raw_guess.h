// What a file of bare frames may hold, judged by its content, its length and its name.
#pragma once

#include <filesystem>
#include <vector>

#include "compute/core/progress.h"
#include "compute/core/project.h"

namespace seamline {

struct RawGuess {
  /// The pixel format, size, stride and header. A mosaic of more than eight bits is taken for a sensor's
  /// linear data, and has its levels and gains too.
  FormatOverride format;
  std::int64_t frames = 0;
};

/// Up to `count` readings that fit the file's length exactly, the likeliest first. Float, depth and RGB210
/// are never guessed. It reads the first 64 MiB and takes a moment, so keep it off the window's thread.
/// Throws Error if the file cannot be read.
[[nodiscard]] std::vector<RawGuess> guess_raw(const std::filesystem::path& file, int count,
                                              const Progress& progress = {});

}  // namespace seamline
