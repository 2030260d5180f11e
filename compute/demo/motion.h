// Everything that moves. Times are seconds into the loop, at whose end all is as it began.
#pragma once

#include "compute/demo/demo.h"
#include "compute/demo/mesh.h"

namespace seamline::demo {

inline constexpr float kLoopSeconds = static_cast<float>(kLoopFrames) / kFrameRate;
inline constexpr float kBallRadius = 0.19F;
/// Uneven, so that the sound lines up with the picture in only one way.
inline constexpr std::array kBounceSeconds{0.375F, 1.25F, 2.F, 2.958F, 3.625F, 4.458F};
inline constexpr std::array kBellSeconds{0.625F, 3.125F};

/// The ball bounces once around the rig, and so through every seam.
[[nodiscard]] vec3 ball_centre(float seconds);
/// The ball, the doves, the bell and the fountain's water.
[[nodiscard]] Mesh moving_parts(float seconds);

}  // namespace seamline::demo
