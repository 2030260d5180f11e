#pragma once

#include <chrono>
#include <optional>

#include "compute/jobs/footage/marks.h"

namespace seamline {

using PlayRange = FrameSpan;

/// Which frame is due when. Pictures and sound both follow it, so neither can slow the other.
struct Transport {
  using Clock = std::chrono::steady_clock;

  Timeline timeline;
  std::optional<PlayRange> range;
  bool looping = true;  ///< Otherwise play comes to rest on the last frame of loop().
  double speed = 0;
  std::int64_t start_frame = 0;
  Clock::time_point start;

  /// The range as far as it lies in the timeline, or else the whole timeline. Never empty.
  [[nodiscard]] PlayRange loop() const;
  /// How many frames have passed since the start, whichever way it plays.
  [[nodiscard]] double travel(Clock::time_point instant) const;
  /// The inverse, while playing.
  [[nodiscard]] Clock::time_point instant_of(std::int64_t travel) const;
  /// While playing, a start outside the loop counts as its beginning.
  [[nodiscard]] std::int64_t frame_after(std::int64_t travel) const;
  /// Whether a play that does not loop has shown all its frames.
  [[nodiscard]] bool ends_by(double travel) const;
  /// The project's time, between frames too, when playing forwards.
  [[nodiscard]] double seconds_at(Clock::time_point instant) const;

  bool operator==(const Transport&) const = default;

 private:
  /// How many frames of the loop come before the start, whichever way it plays.
  [[nodiscard]] std::int64_t head_start() const;
};

}  // namespace seamline
