// Lines a guessed ring of like cameras up by comparing small pictures of their overlaps. It is good to a
// fraction of a degree: a first stitch, and not a calibration.
#pragma once

#include <optional>
#include <span>

#include "compute/jobs/thumbnail.h"

namespace seamline {

/// `ring` is an even ring of 2 to 8 equidistant lenses, and `pictures` has one for each of its sources. It
/// finds the cameras' order, whether they lie on their sides, their common field of view and distortion, and
/// each one's pose and centre. Nothing unless every neighbour then agrees, and clearly better than before.
[[nodiscard]] std::optional<std::vector<Camera>> fit_ring(std::span<const Camera> ring,
                                                          std::span<const Thumbnail> pictures);

/// For cameras on their sides, which line up as well upside down: turns the rig over if its ground is
/// brighter than its sky.
void turn_sky_up(std::span<Camera> cameras, std::span<const Thumbnail> pictures);

}  // namespace seamline
