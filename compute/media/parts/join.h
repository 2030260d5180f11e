#pragma once

#include <filesystem>
#include <span>

#include "compute/core/atomic_file.h"
#include "compute/core/progress.h"
#include "compute/media/parts/part_tag.h"

namespace seamline {

struct Joined {
  PartTag frames;
  bool has_sound = false;
};

/// Makes one video of those that were rendered from neighbouring ranges of frames, given in any order. The
/// pictures are copied, and so is AAC sound where the output takes it. It counts frames through `progress`,
/// and throws Error or Cancelled, leaving nothing behind. `files` is not empty.
Joined join_parts(std::span<const std::filesystem::path> files, const std::filesystem::path& output,
                  Overwrite overwrite, const Progress& progress = {});

}  // namespace seamline
