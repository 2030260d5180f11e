// The recordings that synchronising has to place, and how it reads them.
#pragma once

#include "compute/analysis/motion_match.h"
#include "compute/analysis/sound_print.h"
#include "compute/media/read/source_reader.h"

namespace seamline {

/// Sources that one camera recorded in step: a file's tracks, or the files of a lens pair.
struct SyncClip {
  std::vector<int> sources;
  /// The one that stands for all: the first with sound, or else the first.
  Source source;
  SourceInfo info;
};

/// Of the moving sources that enabled cameras use. Throws Error if one cannot be opened.
[[nodiscard]] std::vector<SyncClip> sync_clips_of(const Project& project, const Progress& progress);

/// The seconds from midnight to the first frame. Absent without a timecode, or if it was never set.
[[nodiscard]] std::optional<double> timecode_seconds(const SourceInfo& info);

/// Of the sound from `start_seconds` on the clip's clock, for at most `seconds`.
[[nodiscard]] analysis::SoundPrint listen_to(const SyncClip& clip, double start_seconds, double seconds,
                                             const Progress& progress);

/// Watches a clip in instalments, each of which carries on from the last.
class ClipWatcher {
 public:
  /// Both outlive the watcher.
  ClipWatcher(const std::shared_ptr<Device>& device, const SyncClip& clip, double start_seconds);

  [[nodiscard]] double start_seconds() const;
  [[nodiscard]] const analysis::MotionTrace& trace() const { return trace_; }
  [[nodiscard]] std::int64_t frames_until(double seconds) const;
  /// Extends the trace to `seconds`, and calls `on_frame` for each frame.
  void watch(double seconds, const std::stop_token& stop, const std::function<void()>& on_frame);

 private:
  const std::shared_ptr<Device>& device_;
  const SyncClip& clip_;
  std::int64_t first_frame_;
  analysis::MotionTrace trace_;
};

}  // namespace seamline
