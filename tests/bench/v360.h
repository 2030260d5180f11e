// FFmpeg's v360 filter, the CPU's peer, on rig R2 with its two lenses side by side.
#pragma once

#include <QString>

#include "compute/core/project.h"

namespace seamline::bench {

[[nodiscard]] QString v360_filter(Sampling sampling);
/// The median time that the filter alone takes for a 4:2:0 frame, by FFmpeg's own clock.
[[nodiscard]] double v360_frame_ms(Sampling sampling);

}  // namespace seamline::bench
