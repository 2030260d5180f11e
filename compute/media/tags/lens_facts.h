// What a file says about the lenses that it was recorded through.
#pragma once

#include <optional>
#include <vector>

#include "compute/core/project.h"

namespace seamline {

/// In fractions of its lens's own square picture.
struct StatedCircle {
  Point centre;
  double radius = 0;
};

struct LensFacts {
  std::optional<double> focal_pixels;  ///< From EXIF.
  bool fisheye = false;                ///< By the lens's name or the camera's make.
  std::vector<StatedCircle> circles;   ///< From an Insta360 trailer: none, or one for each of two lenses.
};

/// `size` is that of the source's pictures, which may have been scaled since the camera described them.
/// Whatever is missing, damaged or absurd is left out.
[[nodiscard]] LensFacts lens_facts(const Source& source, Size size);

}  // namespace seamline
