// Private to compute/media.
#pragma once

#include "compute/media/read/input_file.h"

namespace seamline::media {

/// When a packet's picture shows or, where the container does not say, when it is decoded.
[[nodiscard]] inline std::int64_t stamp_of(const AVPacket& packet) {
  return packet.pts != AV_NOPTS_VALUE ? packet.pts : packet.dts;
}

/// When a video track starts and ends, read from its packets: headers count frames that an edit list hides,
/// or give the length of the sound.
struct TrackTiming {
  Rational tick_seconds;
  Rational rate;
  std::int64_t first_tick = 0;
  std::int64_t last_tick = 0;  ///< Of the start of the last picture.
  Rational duration_seconds;
  /// False for a bare stream, whose frames can only be counted from the start, a tick each.
  bool stamped = true;
  /// False where a seek may give pictures the times of their neighbours.
  bool seekable = true;
  /// Damage has taken the first pictures, and `first_tick` is where they were.
  bool start_lost = false;
  bool start_estimated = false;

  /// Of the selected track. Leaves the file at its first packet. Throws Error if it has no pictures,
  /// or is several recordings joined end to end.
  static TrackTiming measure(InputFile& file);

  [[nodiscard]] Rational start_seconds() const { return tick_seconds * first_tick; }
  [[nodiscard]] Rational time_of(std::int64_t tick) const { return tick_seconds * tick - start_seconds(); }
  /// The last tick at or before a time on the track's clock.
  [[nodiscard]] std::int64_t tick_at(Rational time) const {
    return first_tick + (time / tick_seconds).floor();
  }
  /// At least 1.
  [[nodiscard]] std::int64_t ticks_of_frames(std::int64_t frames) const;
};

}  // namespace seamline::media
