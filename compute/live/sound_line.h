// Live sound on our clock. Positions count samples of kLiveSampleRate, each of kLiveChannels floats.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <optional>
#include <span>

namespace seamline {

inline constexpr int kLiveSampleRate = 48000;
inline constexpr int kLiveChannels = 2;

[[nodiscard]] std::int64_t sound_position(double seconds);

/// The last seconds of one source's sound.
class SoundLine {
 public:
  /// Replaces whatever follows `position`. A gap before it is silent.
  void write(std::int64_t position, std::span<const float> samples);
  void forget_before(std::int64_t position);

  /// Silent where there is none.
  void read(std::int64_t position, std::span<float> samples) const;
  /// Of the tenth of a second before `position`.
  [[nodiscard]] std::array<float, kLiveChannels> peaks(std::int64_t position) const;

 private:
  [[nodiscard]] std::int64_t end() const { return first_ + std::ssize(samples_) / kLiveChannels; }

  std::int64_t first_ = 0;
  std::deque<float> samples_;
};

/// Keeps a run of sound where its timestamps say, without a cut: it is stretched a little instead. So it
/// stays with the pictures even if the camera's sample clock does not.
class SoundSteering {
 public:
  struct Step {
    std::int64_t position = 0;
    double stretch = 1;
  };

  /// For a packet that is stamped to start at `seconds`.
  [[nodiscard]] Step place(double seconds);
  /// With the length that it came to.
  void advance(std::int64_t samples) { next_ = next_.value_or(0) + samples; }

 private:
  std::optional<std::int64_t> next_;
  double error_seconds_ = 0;  ///< Smoothed, since stamps are rough.
};

/// How far behind its pictures a camera sends its sound, at the end of a lump. The show's delay rests on it,
/// so it holds still, and a damaged stamp does not move it.
class SoundLag {
 public:
  void observe(double lag_seconds, double now_seconds);
  [[nodiscard]] double seconds() const { return seconds_; }

 private:
  std::deque<double> worst_;  ///< Of each recent second.
  double second_start_ = 0;
  double seconds_ = 0;
};

}  // namespace seamline
