#include "compute/live/sound_line.h"

#include <algorithm>
#include <cmath>

namespace seamline {

std::int64_t sound_position(double seconds) {
  return std::llround(seconds * kLiveSampleRate);
}

void SoundLine::write(std::int64_t position, std::span<const float> samples) {
  if (samples_.empty() || position < first_) {
    samples_.clear();
    first_ = position;
  }
  samples_.resize((position - first_) * kLiveChannels);
  samples_.insert(samples_.end(), samples.begin(), samples.end());
}

void SoundLine::forget_before(std::int64_t position) {
  const std::int64_t count = std::clamp(position, first_, end()) - first_;
  samples_.erase(samples_.begin(), samples_.begin() + count * kLiveChannels);
  first_ += count;
}

void SoundLine::read(std::int64_t position, std::span<float> samples) const {
  std::ranges::fill(samples, 0.0F);
  const std::int64_t from = std::max(position, first_);
  const std::int64_t to = std::min(position + std::ssize(samples) / kLiveChannels, end());
  if (from >= to) return;
  std::copy_n(samples_.begin() + (from - first_) * kLiveChannels, (to - from) * kLiveChannels,
              samples.begin() + (from - position) * kLiveChannels);
}

std::array<float, kLiveChannels> SoundLine::peaks(std::int64_t position) const {
  std::array<float, std::size_t{kLiveSampleRate} / 10 * kLiveChannels> recent{};
  read(position - kLiveSampleRate / 10, recent);
  std::array<float, kLiveChannels> peaks{};
  for (std::size_t i = 0; i < recent.size(); ++i) {
    float& peak = peaks[i % kLiveChannels];
    peak = std::max(peak, std::abs(recent[i]));
  }
  return peaks;
}

SoundSteering::Step SoundSteering::place(double seconds) {
  constexpr double kGapSeconds = 0.1;
  constexpr double kMostErrorSeconds = 0.025;
  constexpr double kMostStretch = 0.015;
  const double error = next_ ? seconds - static_cast<double>(*next_) / kLiveSampleRate : 0;
  error_seconds_ += (error - error_seconds_) / 8;
  if (!next_ || std::abs(error) > kGapSeconds || std::abs(error_seconds_) > kMostErrorSeconds) {
    next_ = sound_position(seconds);
    error_seconds_ = 0;
  }
  // An error is made up in about a second.
  return {*next_, 1 + std::clamp(error_seconds_, -kMostStretch, kMostStretch)};
}

void SoundLag::observe(double lag_seconds, double now_seconds) {
  constexpr std::size_t kRiseCount = 4, kFallCount = 20;
  constexpr double kFallSeconds = 0.15;
  if (worst_.empty() || now_seconds > second_start_ + 1) {
    second_start_ = now_seconds;
    worst_.push_front(0);
    worst_.resize(std::min(worst_.size(), kFallCount));
  }
  worst_.front() = std::max(worst_.front(), lag_seconds);
  seconds_ = std::max(
      seconds_, *std::min_element(worst_.begin(), worst_.begin() + std::min(worst_.size(), kRiseCount)));
  if (const double most = std::ranges::max(worst_); most < seconds_ - kFallSeconds) seconds_ = most;
}

}  // namespace seamline
