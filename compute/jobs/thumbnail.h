// Small grey pictures, in which the first guess at a rig compares its cameras.
#pragma once

#include <vector>

#include "compute/core/project.h"

namespace seamline {

/// Values are NaN where there is no picture.
struct Thumbnail {
  Size size;
  int reduction = 1;  ///< Pixels of the footage across one of these.
  std::vector<float> values;

  /// Bilinear, at a pixel of the footage.
  [[nodiscard]] float at(kernels::Vec2<float> pixel) const;
};

/// `grey` is gray8 in the host's memory. The shorter side comes to a few hundred pixels.
[[nodiscard]] Thumbnail thumbnail_of(const ImageView& grey);

/// What the camera sees of detail about `degrees` across, with a mean of 0 and a variance of up to 1
/// everywhere, so that exposure and vignetting drop out. `near_rim` is for lenses that overlap only there.
[[nodiscard]] Thumbnail detail_of(const Thumbnail& grey, const Camera& camera, double degrees, bool near_rim);

}  // namespace seamline
