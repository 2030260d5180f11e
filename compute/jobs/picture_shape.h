// A plain look at where a picture is lit, for a first guess at its lenses.
#pragma once

#include "compute/core/image.h"

namespace seamline {

enum class ShapeKind {
  blank,  ///< Too even to tell, as at the start of a fade.
  full_frame,
  circle,
  circle_at_top,       ///< One half of two_circles_at_top.
  two_circles,         ///< Side by side, in the middle of the height.
  two_circles_at_top,  ///< Above a black strip, as a Ricoh Theta S records them.
  two_ellipses,        ///< A 2:1 picture that was squeezed to another shape.
};

struct PictureShape {
  ShapeKind kind = ShapeKind::full_frame;
  double diameter_pixels = 0;  ///< Of a single circle, which the frame may clip.
};

/// `grey` is full-range gray8 in the host's memory. The cost does not grow with its size.
[[nodiscard]] PictureShape shape_of(const ImageView& grey);

}  // namespace seamline
