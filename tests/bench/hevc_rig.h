// Rig R1 as six long HEVC files. The benchmark films them itself.
#pragma once

#include <filesystem>

#include "compute/core/project.h"

namespace seamline::bench {

/// The cameras show test::waves(kHevcCycles), under grain that moves and so keeps the decoders busy.
inline constexpr float kHevcCycles = 200;
inline constexpr int kHevcClipFrames = 15;

/// Each file repeats one group of pictures, at 30 frames/s. `frames` is a multiple of kHevcClipFrames.
/// `shrink` divides the cameras' sides, and the scene's cycles.
[[nodiscard]] Project film_rig(const std::filesystem::path& folder, int frames, Codec codec, int shrink);
[[nodiscard]] inline Project film_hevc_rig(const std::filesystem::path& folder, int frames) {
  return film_rig(folder, frames, Codec::hevc, 1);
}

}  // namespace seamline::bench
