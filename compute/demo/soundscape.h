#pragma once

#include <vector>

namespace seamline::demo {

inline constexpr int kSampleRate = 48000;

/// One loop of the fountain, the ball, the bell and the birds, as interleaved left and right samples, for a
/// listener at the rig who faces `yaw_degrees`. Its end runs smoothly into its start.
[[nodiscard]] std::vector<float> soundscape(double yaw_degrees);

}  // namespace seamline::demo
