// Footage of the demo's courtyard from rigs, in formats and at lengths that nothing was tuned to.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "tests/support/scratch.h"

namespace seamline::bench {

enum class Recording { h264, hevc_10_bit, bayer, png };

inline constexpr int kHourFrames = 60 * 60 * 30;

struct Shoot {
  int cameras = 6;  ///< 2 of 1440x1440, 6 of 1280x720 or 24 of 640x480: about as many pixels in all.
  int frames = 20;  ///< A multiple of 10, at 30 frames/s.
  Recording recording = Recording::h264;
  double scale = 1;  ///< Of the pictures' sides.
};

/// An hour is made of one short clip over and over, so its pictures must be small.
inline constexpr Shoot kHourShoot{.cameras = 2, .frames = kHourFrames, .scale = 0.25};

struct Filmed {
  std::filesystem::path project;  ///< With the true lenses and poses, and multiband blending.
  std::vector<std::filesystem::path> files;
};

/// Films each shoot when it is first asked for. They stay for the next run if SEAMLINE_SHOOTS names a folder.
class Shoots {
 public:
  [[nodiscard]] Filmed operator[](const Shoot& shoot) const;

 private:
  test::Scratch scratch_;
  std::filesystem::path folder_ =
      qEnvironmentVariable("SEAMLINE_SHOOTS", scratch_.path().c_str()).toStdString();
};

}  // namespace seamline::bench
