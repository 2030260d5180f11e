#include "compute/jobs/seams/trouble_job.h"

#include <algorithm>

#include "compute/jobs/footage/footage.h"
#include "compute/masks/shot/seam_judge.h"

namespace seamline {

struct TroubleScorer::State {
  Footage footage;
  SeamJudge judge;
  std::optional<Project> project;
  std::optional<std::int64_t> last_judged;

  explicit State(const std::shared_ptr<Device>& device)
      : footage(device, {FootageUse::render}), judge(device) {}
};

TroubleScorer::TroubleScorer(std::shared_ptr<Device> device) : device_(std::move(device)) {}

TroubleScorer::~TroubleScorer() = default;

Timeline TroubleScorer::score(const Project& project, const FrameRange& frames, const Sink& sink,
                              const Progress& progress) {
  if (!state_) state_ = std::make_unique<State>(device_);
  State& state = *state_;
  state.footage.follow(project);
  const Timeline timeline = state.footage.timeline(progress.stop);
  const std::int64_t end = std::min(frames.end.value_or(timeline.frame_count), timeline.frame_count);
  // The frame before the first shows what moves.
  const bool carries_on = state.project == project && state.last_judged == frames.first - 1;
  if (!carries_on) {
    state.project = project;
    state.judge.follow(project);
    state.last_judged.reset();
  }
  std::vector<Image> pictures;
  for (std::int64_t frame = carries_on ? frames.first : std::max<std::int64_t>(0, frames.first - 1);
       frame < end; ++frame) {
    progress.step(std::max<std::int64_t>(0, frame - frames.first), end - frames.first);
    const Rational time = timeline.time_of(frame);
    state.footage.read(time, pictures, {Rational(1) / timeline.rate, timeline.time_of(end - 1)},
                       progress.stop);
    FrameTrouble trouble = state.judge.judge(time, pictures);
    state.last_judged = frame;
    if (frame >= frames.first) sink(frame, std::move(trouble));
  }
  return timeline;
}

Timeline TroubleScorer::score_gently(const Project& project, const FrameRange& frames, const Sink& sink,
                                     const Progress& progress) {
  Timeline timeline;
  run_gently([&] { timeline = score(project, frames, sink, progress); });
  return timeline;
}

}  // namespace seamline
