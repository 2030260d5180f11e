#pragma once

#include <optional>

#include "compute/core/project.h"

namespace seamline {

/// The degrees across a video that is tagged as an equirectangular panorama. Nothing for other sources, nor
/// for tags that an output's could not repeat: stereo, turned or off centre. Throws Error if it cannot be
/// read.
[[nodiscard]] std::optional<double> tagged_sphere_degrees(const Source& source);

}  // namespace seamline
