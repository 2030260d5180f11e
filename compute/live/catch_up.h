// What a decoder that is too slow leaves out, so that its delay stays bounded.
#pragma once

#include <algorithm>
#include <deque>

#include "compute/media/live/connection.h"

namespace seamline {

/// Behind by more than this, it leaves out the pictures that no other leans on.
inline constexpr double kHurrySeconds = 0.1;

/// How many of the waiting parcels to throw away: those before the last keyframe that is due, or, far behind,
/// before the next one. `waiting` is not empty.
[[nodiscard]] inline std::ptrdiff_t parcels_to_skip(const std::deque<Parcel>& waiting,
                                                    double showing_seconds) {
  constexpr double kGiveUpSeconds = 1;
  const double behind = showing_seconds - waiting.front().decode_seconds;
  if (behind <= kHurrySeconds) return 0;
  auto start = waiting.begin();
  for (auto parcel = start; parcel != waiting.end() && parcel->decode_seconds <= showing_seconds; ++parcel) {
    if (parcel->is_key) start = parcel;
  }
  if (start == waiting.begin() && behind > kGiveUpSeconds)
    start = std::ranges::find(start + 1, waiting.end(), true, &Parcel::is_key);
  return start - waiting.begin();
}

}  // namespace seamline
