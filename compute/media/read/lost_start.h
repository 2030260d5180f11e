// Where a track began, if damage has taken its first keyframe. Private to compute/media.
#pragma once

#include "compute/media/read/track_timing.h"

namespace seamline::media {

struct LostStart {
  std::int64_t tick = 0;
  bool estimated = false;  ///< The file no longer holds the time anywhere.
};

/// Demuxers of Matroska and transport streams skip what they cannot parse, so the first picture that they
/// give, at `timing.first_tick`, may not be the first that was filmed. Leaves the file at any packet.
[[nodiscard]] std::optional<LostStart> find_lost_start(InputFile& file, const TrackTiming& timing);

}  // namespace seamline::media
