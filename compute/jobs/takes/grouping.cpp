#include "compute/jobs/takes/grouping.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "compute/core/quantile.h"

namespace seamline {
namespace {

/// About how long it takes to go round a rig and press each button.
constexpr double kStaggerSeconds = 15;
/// Two starts that are further apart are of different takes, unless a clock was reset in between.
constexpr double kApartSeconds = 120;
constexpr double kResetSeconds = 24 * 60 * 60;

/// A take so far, on the first reel's clock.
struct Slot {
  RigTake take;
  std::optional<double> clock_seconds;
  double seconds = 0;  ///< The median.
};

double closeness(double difference, double scale) {
  return 1 / (1 + (difference / scale) * (difference / scale));
}

struct ClockFit {
  double ahead_seconds = 0;
  bool trusted = false;  ///< Several takes bear it out.
};

/// Every pair of a take and a recording votes for the difference of their clocks, and more so if they are as
/// long.
std::optional<ClockFit> fit_clock(std::span<const Slot> slots, const Reel& reel) {
  std::vector<std::pair<double, double>> votes;
  for (const Slot& slot : slots) {
    for (const Recording& recording : reel) {
      if (slot.clock_seconds && recording.clock_seconds)
        votes.emplace_back(*recording.clock_seconds - *slot.clock_seconds,
                           0.5 + 0.5 * likeness_of_lengths(slot.seconds, recording.seconds));
    }
  }
  std::ranges::sort(votes);
  std::optional<ClockFit> best;
  double best_weight = 0;
  auto first = votes.begin();
  auto last = votes.begin();
  double weight = 0;
  for (const auto& [ahead, own_weight] : votes) {
    for (; last != votes.end() && last->first <= ahead + 2 * kStaggerSeconds; ++last) weight += last->second;
    for (; first->first < ahead - 2 * kStaggerSeconds; ++first) weight -= first->second;
    // Of equal fits, the likelier is that the clocks were set.
    const double score = weight + 0.1 * own_weight + 0.25 * closeness(ahead, kApartSeconds);
    if (score <= best_weight) continue;
    best_weight = score;
    const auto support = last - first;
    best = {first[support / 2].first,
            support >= 2 && 2 * support >= std::min(std::ssize(slots), std::ssize(reel))};
  }
  return best;
}

/// 0 if they cannot be one take.
double match_score(const Slot& slot, const Recording& recording, const std::optional<ClockFit>& clock) {
  const double longer = std::max(slot.seconds, recording.seconds);
  const bool alike =
      std::abs(slot.seconds - recording.seconds) <= std::max({5.0, std::min(60.0, longer / 2), longer / 5});
  const double length = likeness_of_lengths(slot.seconds, recording.seconds);
  if (!clock || !slot.clock_seconds || !recording.clock_seconds) return alike ? length : 0;
  const double apart = std::abs(*recording.clock_seconds - clock->ahead_seconds - *slot.clock_seconds);
  if (clock->trusted && apart > kApartSeconds && apart < kResetSeconds) return 0;
  // A camera whose battery gave out still started with the rest.
  const bool together =
      (clock->trusted || std::abs(clock->ahead_seconds) < kApartSeconds) && apart < 2 * kStaggerSeconds;
  return alike || together ? length + (clock->trusted ? 2 : 0.2) * closeness(apart, kStaggerSeconds) : 0;
}

void join(Slot& slot, std::size_t camera, const Recording& recording) {
  slot.take.recordings[camera] = recording;
  std::vector<double> lengths;
  for (const auto& each : slot.take.recordings) {
    if (each) lengths.push_back(each->seconds);
  }
  slot.seconds = quantile(std::move(lengths), 0.5);
}

/// The best alignment that keeps both in order. What finds no partner stays as a take of its own.
std::vector<Slot> merged(const std::vector<Slot>& slots, std::span<const Reel> reels, std::size_t camera,
                         const std::optional<ClockFit>& clock) {
  const Reel& reel = reels[camera];
  // best[i][j] is for the slots from i on and the recordings from j on.
  std::vector best(slots.size() + 1, std::vector<double>(reel.size() + 1));
  for (std::size_t i = slots.size(); i-- > 0;) {
    for (std::size_t j = reel.size(); j-- > 0;)
      best[i][j] = std::max(
          {best[i + 1][j], best[i][j + 1], best[i + 1][j + 1] + match_score(slots[i], reel[j], clock)});
  }
  std::vector<Slot> result;
  for (std::size_t i = 0, j = 0; i < slots.size() || j < reel.size();) {
    if (j == reel.size()) {
      result.push_back(slots[i++]);
      continue;
    }
    Slot own{{.recordings = std::vector<std::optional<Recording>>(reels.size())}};
    if (clock && reel[j].clock_seconds) own.clock_seconds = *reel[j].clock_seconds - clock->ahead_seconds;
    const double score = i < slots.size() ? match_score(slots[i], reel[j], clock) : 0;
    if (score > 0 && best[i][j] <= best[i + 1][j + 1] + score) {
      join(result.emplace_back(slots[i++]), camera, reel[j++]);
    } else if (i < slots.size() && best[i + 1][j] >= best[i][j] &&
               (best[i][j + 1] < best[i][j] || !own.clock_seconds ||
                slots[i].clock_seconds <= own.clock_seconds)) {
      result.push_back(slots[i++]);
    } else {
      join(result.emplace_back(std::move(own)), camera, reel[j++]);
    }
  }
  return result;
}

}  // namespace

double likeness_of_lengths(double a_seconds, double b_seconds) {
  return closeness(a_seconds - b_seconds, std::min(kStaggerSeconds, 1 + std::min(a_seconds, b_seconds) / 5));
}

Grouping group_takes(std::span<const Reel> reels, const Progress& progress) {
  std::vector<std::size_t> order(reels.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t camera) { return reels[camera].size(); });
  Grouping grouping{.clocks_ahead_seconds = std::vector<std::optional<double>>(reels.size())};
  std::vector<Slot> slots;
  for (const std::size_t camera : order) {
    progress.check();
    const std::optional<ClockFit> clock = slots.empty() ? ClockFit{0, true} : fit_clock(slots, reels[camera]);
    if (clock && clock->trusted) grouping.clocks_ahead_seconds[camera] = clock->ahead_seconds;
    slots = merged(slots, reels, camera, clock);
  }
  for (Slot& slot : slots) grouping.takes.push_back(std::move(slot.take));
  return grouping;
}

}  // namespace seamline
