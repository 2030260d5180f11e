// The demo: a courtyard filmed by four fisheyes, written as ordinary files.
#pragma once

#include <filesystem>

#include "compute/core/progress.h"
#include "compute/core/project.h"

namespace seamline::demo {

inline constexpr Size kCameraSize{1200, 1920};
inline constexpr int kFrameRate = 24;
inline constexpr int kLoopFrames = 120;  ///< Picture and sound repeat after this many.
inline constexpr const char* kProjectName = "demo.seamline";

/// The demo's rig with its true lenses, poses and exposures: a source for each camera, without files.
/// Another size scales the lenses with its height.
[[nodiscard]] Project rig(Size camera_size = kCameraSize);

/// Tests ask for less.
struct Options {
  bool overwrite = false;
  Size camera_size = kCameraSize;  ///< Both sides even.
  int frames = kLoopFrames;
};

/// Makes `folder` if need be, writes these files into it and returns the project's path:
///
///     demo.seamline                    the project
///     camera-0.mp4 to camera-3.mp4     H.264 with sound
///     truth-panorama.png               the first frame as seen from the rig's centre, at half size
///     truth-distance.pfm               metres from there, infinite in the sky
///     truth-rig.seamline               the true lenses, poses and exposures
///
/// The files appear once all are complete, the project last, so a folder with a project holds a whole demo.
/// Throws Error, before any work, if one exists and `overwrite` is off. Uses every core; any thread.
std::filesystem::path write(const std::filesystem::path& folder, const Options& options = {},
                            const Progress& progress = {});

}  // namespace seamline::demo
