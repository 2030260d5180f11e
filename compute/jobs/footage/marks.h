#pragma once

#include <optional>

#include "compute/jobs/footage/timeline.h"

namespace seamline {

/// From `first` up to but not including `end`.
struct FrameSpan {
  std::int64_t first = 0, end = 0;
  bool operator==(const FrameSpan&) const = default;
};

/// The frames from the in point to the out point, as far as the timeline has them. Absent if neither is set,
/// if no frame lies between them, or if there are only stills.
[[nodiscard]] std::optional<FrameSpan> marked_frames(const Marks& marks, const Timeline& timeline);

/// The frame is the first, or the last, of the marked ones. A point that passes the other clears that one.
void mark_in(Marks& marks, const Timeline& timeline, std::int64_t frame);
void mark_out(Marks& marks, const Timeline& timeline, std::int64_t frame);

/// Keeps the markers in order, and replaces any at that time.
void put_marker(Marks& marks, Marker marker);

}  // namespace seamline
