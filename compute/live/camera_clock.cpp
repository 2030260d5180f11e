#include "compute/live/camera_clock.h"

#include <algorithm>

namespace seamline {
namespace {

/// A connection starts with a burst of old packets, so at first the offset follows at once.
constexpr double kSettleSeconds = 1;
constexpr double kWindowSeconds = 8;
/// A packet this much quicker than the quickest, or with a stamp this far back, is on another clock.
constexpr double kEarlySeconds = 0.1;
constexpr double kBackSeconds = 0.5;
constexpr double kLateForSeconds = 1;
constexpr double kMostBacklogSeconds = 2;

}  // namespace

void CameraClock::observe(double stamp_seconds, double arrival_seconds, double buffer_seconds) {
  const Sample sample{arrival_seconds, arrival_seconds - stamp_seconds};
  const double lateness = sample.offset_seconds - offset_seconds_;
  if (!started() || stamp_seconds < last_stamp_seconds_ - kBackSeconds) {
    backlog_seconds_ = 0;
    restart(sample);
  } else if (lateness < -kEarlySeconds) {
    backlog_seconds_ = std::max(backlog_seconds_ + lateness, 0.0);
    restart(sample);
  } else if (lateness > std::max(buffer_seconds, kEarlySeconds)) {
    // After a hitch the packets catch up in a burst, and the clock must stay where it is.
    if (!late_) late_ = sample;
    late_->offset_seconds = std::min(late_->offset_seconds, sample.offset_seconds);
    if (arrival_seconds - late_->arrival_seconds > kLateForSeconds) {
      backlog_seconds_ += late_->offset_seconds - offset_seconds_;
      restart({arrival_seconds, late_->offset_seconds});
    }
  } else {
    late_.reset();
    follow(sample, std::min(arrival_seconds - last_arrival_seconds_, 1.0));
  }
  last_stamp_seconds_ = stamp_seconds;
  last_arrival_seconds_ = arrival_seconds;
}

void CameraClock::restart(Sample sample) {
  quickest_ = {sample};
  offset_seconds_ = sample.offset_seconds;
  start_seconds_ = sample.arrival_seconds;
  late_.reset();
  anchor_.reset();
}

void CameraClock::follow(Sample sample, double step_seconds) {
  while (!quickest_.empty() && quickest_.back().offset_seconds >= sample.offset_seconds) quickest_.pop_back();
  quickest_.push_back(sample);
  while (quickest_.front().arrival_seconds < sample.arrival_seconds - kWindowSeconds) quickest_.pop_front();
  const Sample& best = quickest_.front();
  if (!settled()) {
    offset_seconds_ = best.offset_seconds;
    return;
  }
  constexpr double kEaseSeconds = 2;
  constexpr double kMostSlope = 0.01;
  offset_seconds_ +=
      std::clamp((best.offset_seconds - offset_seconds_) / kEaseSeconds, -kMostSlope, kMostSlope) *
      step_seconds;

  constexpr double kDriftSeconds = 30;
  if (!anchor_ && sample.arrival_seconds > start_seconds_ + kWindowSeconds) anchor_ = best;
  if (anchor_ && best.arrival_seconds > anchor_->arrival_seconds + kDriftSeconds) {
    drift_ppm_ = 1e6 * (anchor_->offset_seconds - best.offset_seconds) /
                 (best.arrival_seconds - anchor_->arrival_seconds);
  }
}

bool CameraClock::settled() const {
  return started() && last_arrival_seconds_ > start_seconds_ + kSettleSeconds;
}

bool CameraClock::backlogged() const {
  return backlog_seconds_ > kMostBacklogSeconds;
}

double SharedClocks::lift_seconds(int camera, double offset_seconds, bool settled, double now_seconds,
                                  double buffer_seconds) {
  // Long enough that the others stay where they are while the slowest reconnects.
  constexpr double kMemorySeconds = 60;
  const std::scoped_lock lock(mutex_);
  std::erase_if(entries_,
                [&](const auto& entry) { return entry.second.seen_seconds < now_seconds - kMemorySeconds; });
  const auto own = entries_.find(camera);
  // Wider once it holds, so that a camera at the edge does not jump to and fro.
  const double reach = buffer_seconds * (own != entries_.end() && own->second.lifted ? 1.25 : 1);
  double lift = 0;
  for (const auto& [other, entry] : entries_) {
    const double gap = entry.offset_seconds - offset_seconds;
    if (other != camera && gap <= reach) lift = std::max(lift, gap);
  }
  if (settled) entries_[camera] = {offset_seconds, now_seconds, lift > 0};
  return lift;
}

}  // namespace seamline
