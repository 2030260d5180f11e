#pragma once

#include <algorithm>

#include "compute/jobs/footage/footage.h"
#include "compute/stitch/stitcher.h"

namespace seamline {

/// Calls `see(time, frames)`, in order, for the frames before `frame` that have a say in its stitch.
void read_frames_before(std::int64_t frame, const Project& project, Footage& footage,
                        const Timeline& timeline, const std::stop_token& stop, const auto& see) {
  std::vector<Image> frames;
  const std::int64_t first = std::max<std::int64_t>(frame - frames_to_remember(project), 0);
  for (std::int64_t earlier = first; earlier < frame; ++earlier) {
    footage.read(timeline.time_of(earlier), frames, {}, stop);
    see(timeline.time_of(earlier), std::span<const Image>(frames));
  }
}

}  // namespace seamline
