// Rig R1 as six long HEVC files. The benchmark films them itself.
#pragma once

#include <filesystem>

#include "compute/core/project.h"

namespace seamline::bench {

/// The cameras show test::waves(kHevcCycles), under grain that moves and so keeps the decoders busy.
inline constexpr float kHevcCycles = 200;
inline constexpr int kHevcClipFrames = 15;

/// Each file repeats one group of pictures, at 30 frames/s. `frames` is a multiple of kHevcClipFrames.
[[nodiscard]] Project film_hevc_rig(const std::filesystem::path& folder, int frames);

}  // namespace seamline::bench
