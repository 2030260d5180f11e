// Turns two format descriptions into the stages of a conversion. Ranges, matrices, bit depths and the order
// of components all fold into affine maps here, in double precision.
#pragma once

#include <glm/mat4x4.hpp>

#include "compute/device/cpu/rearrange.h"
#include "kernels/format/develop.h"

namespace seamline {

[[nodiscard]] bool is_depth(const ImageFormat& format);
[[nodiscard]] bool changes_light(const ImageFormat& from, const ImageFormat& to);
/// True if a row ends with a sample past its last pixel, which should repeat that pixel.
[[nodiscard]] bool overhangs(const ImageFormat& format);

[[nodiscard]] kernels::Picture picture_of(const ImageView& view);
/// From what the picture reader yields to encoded RGB.
[[nodiscard]] glm::dmat4 signal_from_stored(const ImageFormat& format);

/// Every stage, for pixels that the reader yields in the given terms.
[[nodiscard]] kernels::Develop stages_of(const ImageView& from, const glm::dmat4& signal_from_pixels,
                                         const ImageView& to);

/// Where each of the target's components can be copied from, if none needs arithmetic.
[[nodiscard]] std::optional<std::array<cpu::Origin, 4>> origins_of(const ImageFormat& from,
                                                                   const ImageFormat& to);

}  // namespace seamline
