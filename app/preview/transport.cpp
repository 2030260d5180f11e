#include "app/preview/transport.h"

#include <algorithm>
#include <cmath>

namespace seamline {
namespace {

using Seconds = std::chrono::duration<double>;

}  // namespace

PlayRange Transport::loop() const {
  const PlayRange whole{0, std::max<std::int64_t>(timeline.frame_count, 1)};
  if (!range) return whole;
  const PlayRange part{std::max(range->first, whole.first), std::min(range->end, whole.end)};
  return part.first < part.end ? part : whole;
}

double Transport::travel(Clock::time_point instant) const {
  return std::max(Seconds(instant - start).count(), 0.0) * std::abs(speed) * timeline.rate.to_double();
}

Transport::Clock::time_point Transport::instant_of(std::int64_t travel) const {
  const Seconds elapsed(static_cast<double>(travel) / (std::abs(speed) * timeline.rate.to_double()));
  return start + std::chrono::ceil<Clock::duration>(elapsed);
}

std::int64_t Transport::frame_after(std::int64_t travel) const {
  if (speed == 0)
    return std::clamp<std::int64_t>(start_frame, 0, std::max<std::int64_t>(timeline.frame_count - 1, 0));
  const auto [first, end] = loop();
  const std::int64_t passed = head_start() + travel;
  const std::int64_t place = looping ? passed % (end - first) : std::min(passed, end - first - 1);
  return speed > 0 ? first + place : end - 1 - place;
}

std::int64_t Transport::head_start() const {
  const auto [first, end] = loop();
  const std::int64_t place = speed > 0 ? start_frame - first : end - 1 - start_frame;
  // Without a loop, playing from the last frame starts over.
  return place >= 0 && place < end - first - (looping ? 0 : 1) ? place : 0;
}

bool Transport::ends_by(double travel) const {
  return !looping && speed != 0 &&
         static_cast<double>(head_start()) + travel >= static_cast<double>(loop().end - loop().first);
}

double Transport::seconds_at(Clock::time_point instant) const {
  double whole = 0;
  const double part = std::modf(travel(instant), &whole);
  return timeline.time_of(frame_after(static_cast<std::int64_t>(whole))).to_double() +
         part / timeline.rate.to_double();
}

}  // namespace seamline
