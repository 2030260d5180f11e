#pragma once

#include <cstdint>
#include <vector>

#include "compute/core/progress.h"
#include "compute/core/project.h"

namespace seamline {

/// The outline of a source's sound, on the source's clock, for drawing at any zoom.
class Waveform {
 public:
  /// Reads all of the sound; a source without any gives an empty outline. Throws Error or Cancelled.
  Waveform(const Source& source, const Progress& progress);
  /// The same for the start of a sound file.
  Waveform(const Source& source, double seconds, const Progress& progress);

  /// Of the pictures; 0 for a still.
  [[nodiscard]] double duration_seconds() const { return duration_seconds_; }
  [[nodiscard]] Rational rate() const { return rate_; }
  [[nodiscard]] bool silent() const { return loudest_ == 0; }
  /// The highest peak between two times, as a share of the clip's highest.
  [[nodiscard]] double peak(double from_seconds, double to_seconds) const;

 private:
  void listen(const Source& source, const Progress& progress);

  double duration_seconds_ = 0;
  Rational rate_;
  /// A peak for each millisecond, then for each 16 of those, and so on.
  std::vector<std::vector<std::uint16_t>> levels_;
  std::uint16_t loudest_ = 0;
};

}  // namespace seamline
