// Raw footage whose every picture says which it is.
#pragma once

#include <fstream>

#include "compute/core/project.h"
#include "tests/support/scratch.h"

namespace seamline::test {

inline constexpr Size kClipSize{64, 32};

class Clips {
 public:
  [[nodiscard]] std::filesystem::path path(const std::string& name) const { return folder_ / name; }

  /// Grey frames in which every pixel is the frame's number.
  [[nodiscard]] Source numbered(const std::string& name, int frames, Rational rate = 30) const {
    std::ofstream file(path(name), std::ios::binary);
    for (int i = 0; i < frames; ++i) file << std::string(kFrameBytes, static_cast<char>(i));
    return {.files = {path(name)},
            .format = {
                .pixels = PixelFormat::gray8, .size = kClipSize, .rate = rate, .range = ColourRange::full}};
  }

  static constexpr std::size_t kFrameBytes = std::size_t{kClipSize.width} * kClipSize.height;

 private:
  Scratch folder_;
};

/// A camera for each source that sees the whole sphere, stitched at the clips' own size.
inline Project panoramas_of(std::vector<Source> sources) {
  Project project{.sources = std::move(sources), .output = {.size = kClipSize}};
  for (int i = 0; i < std::ssize(project.sources); ++i) {
    project.cameras.push_back({.source = i,
                               .size = kClipSize,
                               .lens = {LensModel::equirectangular, kClipSize.width / (2 * kernels::kPi)}});
  }
  return project;
}

}  // namespace seamline::test
