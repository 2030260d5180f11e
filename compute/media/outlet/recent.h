// Figures over the last moments, in fixed memory.
#pragma once

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdint>

namespace seamline {

/// The values that were added over the last two seconds.
class Recent {
 public:
  using Clock = std::chrono::steady_clock;

  void add(double value) {
    first_ = std::min(first_, Clock::now());
    const std::int64_t now = slot_of(Clock::now());
    Slot& slot = slots_.at(static_cast<std::size_t>(now) % slots_.size());
    if (slot.number != now) slot = {now};
    slot.sum += value;
    ++slot.count;
  }
  [[nodiscard]] double per_second() const {
    const Clock::time_point now = Clock::now();
    const Clock::time_point from((slot_of(now) - kSlots + 1) * kSlotLength);
    return total(now).sum /
           std::max(std::chrono::duration<double>(now - std::max(from, first_)).count(), 1.0);
  }
  [[nodiscard]] double mean() const {
    const Slot all = total(Clock::now());
    return all.sum / std::max(all.count, 1);
  }

 private:
  static constexpr int kSlots = 16;
  static constexpr std::chrono::milliseconds kSlotLength{125};
  struct Slot {
    std::int64_t number = 0;
    double sum = 0;
    int count = 0;
  };

  static std::int64_t slot_of(Clock::time_point time) { return time.time_since_epoch() / kSlotLength; }
  [[nodiscard]] Slot total(Clock::time_point now) const {
    Slot all;
    for (const Slot& slot : slots_) {
      if (slot.number <= slot_of(now) - kSlots) continue;
      all.sum += slot.sum;
      all.count += slot.count;
    }
    return all;
  }

  std::array<Slot, kSlots> slots_{};
  Clock::time_point first_ = Clock::time_point::max();
};

/// Tells a step that is too slow for the frame rate, which must drop frames, from one that was held up once,
/// which can catch up.
class Workload {
 public:
  /// How long the step took, in frame times.
  void add(double frames) { load_ += (std::min(frames, 3.0) - load_) / 8; }
  [[nodiscard]] bool overloaded() const { return load_ > 1; }

 private:
  double load_ = 0;
};

}  // namespace seamline
