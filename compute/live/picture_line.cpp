#include "compute/live/picture_line.h"

#include <algorithm>
#include <cmath>

namespace seamline {
namespace {

constexpr double kKeptSeconds = 0.25;
constexpr std::size_t kMostPictures = 96;
constexpr double kFadeSeconds = 0.5;
/// Each step of a fade costs a new plan for the stitch.
constexpr double kFadeSteps = 8;

}  // namespace

double PictureLine::grace_seconds() const {
  return std::max(0.5, 2.5 * step_seconds_);
}

double PictureLine::health_after(const Entry& entry, double seconds) const {
  const double overdue = seconds - entry.fresh_seconds - grace_seconds();
  return std::max(entry.health - std::max(overdue, 0.0) / kFadeSeconds, 0.0);
}

void PictureLine::add(Image picture, double seconds, double showing_seconds, double step_seconds,
                      bool welcome) {
  step_seconds_ = step_seconds;
  Entry entry{std::move(picture), seconds, std::max(seconds, showing_seconds), welcome ? 1.0 : 0.0};
  if (empty()) {
    first_seconds_ = seconds;
  } else {
    const Entry& last = entries_.back();
    const double gap = std::max(entry.fresh_seconds - last.fresh_seconds, 0.0);
    const double rise = gap <= grace_seconds() ? gap / kFadeSeconds : 0;
    entry.health = std::min(health_after(last, entry.fresh_seconds) + rise, 1.0);
  }
  while (!empty() && entries_.back().seconds >= seconds) entries_.pop_back();
  entries_.push_back(std::move(entry));
  while (entries_.size() > kMostPictures ||
         (entries_.size() > 1 && entries_[1].seconds < showing_seconds - kKeptSeconds))
    entries_.pop_front();
}

PictureLine::Shown PictureLine::at(double seconds) const {
  if (empty()) return {};
  auto next = std::ranges::upper_bound(entries_, seconds, {}, &Entry::seconds);
  const bool take_next = next == entries_.begin() ||
                         (next != entries_.end() &&
                          next->seconds - seconds < std::min(seconds - (next - 1)->seconds, step_seconds_));
  const Entry& entry = take_next ? *next : *(next - 1);
  return {entry.picture,
          static_cast<float>(std::round(health_after(entry, seconds) * kFadeSteps) / kFadeSteps)};
}

}  // namespace seamline
