#pragma once

#include <cstdint>

#include "compute/core/project.h"

namespace seamline {

/// Adds up a project's masks, of which a few bytes of PNG can stand for minutes of decoding and gigabytes of
/// memory. Each call throws Error once a limit is passed.
class MaskBudget {
 public:
  static constexpr std::int64_t kMostGigapixels = 32;
  static constexpr std::size_t kMostGibibytes = 2;

  void add_pixels(Size size);
  void add_memory(const Raster& raster);
  /// Both, for every mask.
  void add(const Camera& camera);
  void add(const Project& project);

 private:
  void add(const Raster& raster);

  std::int64_t pixels_ = 0;
  std::size_t bytes_ = 0;
};

}  // namespace seamline
