// The colour map of depth, for the screen and for files.
#pragma once

#include <array>
#include <cstdint>

namespace seamline {

inline constexpr int kDepthColourCount = 256;

/// Opaque sRGB as r, g, b and a, from far (dark blue) to near (pale yellow). Lightness rises evenly, so it
/// reads rightly in grey and to the colour-blind. Invalid pixels are black, which it does not hold.
[[nodiscard]] const std::array<std::array<std::uint8_t, 4>, kDepthColourCount>& depth_colours();

}  // namespace seamline
