// From a camera's timestamps to our clock. Nothing here reads a clock: the caller says when things arrived.
#pragma once

#include <deque>
#include <map>
#include <mutex>
#include <optional>

namespace seamline {

/// A packet can come late but never early, so the quickest of recent packets tell the offset between the two
/// clocks, and jitter has no say in it.
class CameraClock {
 public:
  /// For each picture, in the order of decoding. Lateness within `buffer_seconds` is taken for jitter.
  void observe(double stamp_seconds, double arrival_seconds, double buffer_seconds);

  /// Add it to a stamp to get the time at which that packet would arrive at its quickest. Once settled, it
  /// changes by at most 1% of the time that passes, unless the stamps jump.
  [[nodiscard]] double offset_seconds() const { return offset_seconds_; }
  [[nodiscard]] bool started() const { return !quickest_.empty(); }
  [[nodiscard]] bool settled() const;
  /// Packets have fallen ever further behind, as on a link that is too slow. Only a new connection sheds
  /// that.
  [[nodiscard]] bool backlogged() const;
  [[nodiscard]] double drift_ppm() const { return drift_ppm_; }

 private:
  struct Sample {
    double arrival_seconds = 0, offset_seconds = 0;
  };

  void restart(Sample sample);
  void follow(Sample sample, double step_seconds);

  std::deque<Sample> quickest_;  ///< Each is quicker than all that came after it.
  double offset_seconds_ = 0;
  double start_seconds_ = 0, last_arrival_seconds_ = 0, last_stamp_seconds_ = 0;
  std::optional<Sample> late_;  ///< Since when every packet has been late, and the quickest of those.
  double backlog_seconds_ = 0;
  std::optional<Sample> anchor_;  ///< From which drift is measured.
  double drift_ppm_ = 0;
};

/// Cameras whose stamps agree to within the buffer are taken to share a clock. All of them then use the
/// offset of the slowest, so that equal stamps show together. Any thread.
class SharedClocks {
 public:
  /// What to add to a camera's own offset. Until that is `settled`, it moves no other camera.
  [[nodiscard]] double lift_seconds(int camera, double offset_seconds, bool settled, double now_seconds,
                                    double buffer_seconds);

 private:
  struct Entry {
    double offset_seconds = 0, seen_seconds = 0;
    bool lifted = false;
  };
  std::mutex mutex_;
  std::map<int, Entry> entries_;
};

}  // namespace seamline
