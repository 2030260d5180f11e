#pragma once

#include <deque>

#include "compute/device/image.h"

namespace seamline {

/// One source's pictures around the instant that is showing, and its health at each time. Health depends on
/// the times alone, so every reader sees the same fade.
class PictureLine {
 public:
  struct Shown {
    Image picture;
    float health = 0;
  };

  /// Adds a picture, in place of any with later times, and forgets those well before `showing_seconds`. A
  /// picture is expected every `step_seconds`. The very first is `welcome` if it need not fade in.
  void add(Image picture, double seconds, double showing_seconds, double step_seconds, bool welcome);

  /// The nearest picture; but across a gap, the one before it.
  [[nodiscard]] Shown at(double seconds) const;
  /// When the newest picture was first of use: its time, or later if it came late.
  [[nodiscard]] double fresh_seconds() const { return entries_.back().fresh_seconds; }
  [[nodiscard]] bool empty() const { return entries_.empty(); }
  [[nodiscard]] bool has_begun(double seconds) const { return !empty() && first_seconds_ <= seconds; }

 private:
  struct Entry {
    Image picture;
    double seconds = 0, fresh_seconds = 0;
    double health = 0;  ///< At fresh_seconds.
  };

  [[nodiscard]] double grace_seconds() const;
  [[nodiscard]] double health_after(const Entry& entry, double seconds) const;

  std::deque<Entry> entries_;
  double first_seconds_ = 0;
  double step_seconds_ = 0;
};

}  // namespace seamline
