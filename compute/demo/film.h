// Pictures of the demo's courtyard with their true distances, for any rig and size. The rig's centre is
// 1.6 m above the paving, and its cameras should stay within a metre of that. The same call always gives the
// same bytes. A process's first call builds and lights the scene, which takes a second or two.
#pragma once

#include <vector>

#include "compute/core/progress.h"
#include "compute/core/project.h"

namespace seamline::demo {

/// Rows run from the top, without padding.
struct Picture {
  Size size;
  std::vector<std::uint8_t> rgba;  ///< Opaque; black where the lens or projection shows nothing.
  std::vector<float>
      distance_metres;  ///< Along the ray of each pixel's centre; infinite if it meets nothing.

  /// For Image::borrow(). `rgba` ends with the spare bytes that a borrowed image needs.
  [[nodiscard]] ImageView view() const;
};

/// What a camera records: through its lens, from its pose and position, dark outside a circular crop, and
/// with the errors of exposure, colour and vignetting that its correction undoes.
[[nodiscard]] Picture film_camera(const Project& project, int camera, Rational time = 0);

/// The perfect stitch: what `output` shows from the rig's centre.
[[nodiscard]] Picture film_panorama(const Project& project, const Output& output, Rational time = 0,
                                    const Progress& progress = {});

}  // namespace seamline::demo
