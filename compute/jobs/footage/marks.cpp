#include "compute/jobs/footage/marks.h"

#include <algorithm>

namespace seamline {

std::optional<FrameSpan> marked_frames(const Marks& marks, const Timeline& timeline) {
  if (timeline.only_stills || (!marks.in_seconds && !marks.out_seconds)) return std::nullopt;
  const Rational end = timeline.time_of(timeline.frame_count);
  const auto frame_of = [&](Rational time) {
    return ((std::clamp(time, timeline.start_seconds, end) - timeline.start_seconds) * timeline.rate).round();
  };
  const FrameSpan span{frame_of(marks.in_seconds.value_or(timeline.start_seconds)),
                       frame_of(marks.out_seconds.value_or(end))};
  return span.first < span.end ? std::optional(span) : std::nullopt;
}

void mark_in(Marks& marks, const Timeline& timeline, std::int64_t frame) {
  marks.in_seconds = timeline.time_of(frame);
  if (marks.out_seconds <= marks.in_seconds || !marked_frames(marks, timeline)) marks.out_seconds.reset();
}

void mark_out(Marks& marks, const Timeline& timeline, std::int64_t frame) {
  marks.out_seconds = timeline.time_of(frame + 1);
  if (marks.in_seconds >= marks.out_seconds || !marked_frames(marks, timeline)) marks.in_seconds.reset();
}

void put_marker(Marks& marks, Marker marker) {
  const auto then = std::ranges::equal_range(marks.markers, marker.time, {}, &Marker::time);
  marks.markers.insert(marks.markers.erase(then.begin(), then.end()), std::move(marker));
}

}  // namespace seamline
