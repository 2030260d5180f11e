// Scores the seams of a project's frames as they are rendered.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "compute/jobs/export/export.h"
#include "compute/jobs/footage/timeline.h"
#include "compute/masks/shot/trouble.h"

namespace seamline {

/// It keeps its decoders and its maps from call to call. One thread at a time.
class TroubleScorer {
 public:
  using Sink = std::function<void(std::int64_t frame, FrameTrouble trouble)>;

  explicit TroubleScorer(std::shared_ptr<Device> device);
  TroubleScorer(const TroubleScorer&) = delete;
  TroubleScorer& operator=(const TroubleScorer&) = delete;
  ~TroubleScorer();

  /// Hands over each frame in turn, and returns the timeline that they belong to. A frame's score does not
  /// depend on the range. Throws Error or Cancelled.
  Timeline score(const Project& project, const FrameRange& frames, const Sink& sink,
                 const Progress& progress = {});
  /// The same on the calling thread alone, which gets a low priority for the rest of its life.
  Timeline score_gently(const Project& project, const FrameRange& frames, const Sink& sink,
                        const Progress& progress);

 private:
  struct State;
  std::shared_ptr<Device> device_;
  std::unique_ptr<State> state_;  ///< Made by the first call, on its thread.
};

/// For each frame of the timeline, whether an edit can have changed its score.
[[nodiscard]] std::vector<bool> frames_to_rescore(const Project& before, const Project& after,
                                                  const Timeline& timeline);

}  // namespace seamline
