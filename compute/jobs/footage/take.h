#pragma once

#include "compute/core/error.h"
#include "compute/jobs/footage/timeline.h"

namespace seamline {

/// Throws Error, naming the take's span, if a time that the user chose is more than half a frame before it or
/// past its end. Stills show at every time.
inline void check_in_take(const Timeline& timeline, Rational time) {
  const Rational end = timeline.time_of(timeline.frame_count);
  if (timeline.only_stills ||
      (time >= timeline.start_seconds - Rational(1, 2) / timeline.rate && time <= end))
    return;
  throw Error("{:g} s is outside the take, which runs from {:g} to {:g} s", time.to_double(),
              timeline.start_seconds.to_double(), end.to_double());
}

}  // namespace seamline
