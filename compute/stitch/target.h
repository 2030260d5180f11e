// Which formats the stitch kernel writes itself, and how it is told to.
#pragma once

#include "compute/stitch/stitcher.h"
#include "kernels/stitch/stitch_tiles.h"

namespace seamline {

/// True for 4:2:0, whose chroma the stitch samples once per cell.
[[nodiscard]] bool is_subsampled(PixelFormat format);

/// `wanted` if the kernel can write it. Otherwise a format that it can, from which convert() gives `wanted`
/// without loss. `blended` has the transfer and primaries of the stitch.
[[nodiscard]] ImageFormat stitched_format(const ImageFormat& wanted, const ColourSpec& blended);

/// The order in which the kernel must produce a format's three components.
[[nodiscard]] std::array<int, 3> stored_order(PixelFormat format);

/// For a format that stitched_format() gave.
[[nodiscard]] kernels::Target target_of(const ImageView& image);
[[nodiscard]] kernels::Target target_of(const CubeSurfaces& cube);

}  // namespace seamline
