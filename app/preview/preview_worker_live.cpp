// The worker's passes for a live project.
#include <utility>

#include "app/preview/preview_worker.h"
#include "compute/live/live_rig.h"
#include "compute/media/live/live_source.h"

namespace seamline {
namespace {

constexpr std::chrono::milliseconds kThumbnailInterval{500};

}  // namespace

void PreviewWorker::set_rig(std::shared_ptr<const LiveRig> rig) {
  const std::scoped_lock lock(mutex_);
  rig_.swap(rig);
}

std::vector<SourceState> PreviewWorker::states() const {
  std::unique_lock lock(mutex_);
  const std::shared_ptr<const Project> project = orders_.project;
  const std::shared_ptr<const LiveRig> rig = rig_;
  lock.unlock();
  if (!project || !is_live(*project)) return footage_.states();
  std::vector<SourceState> states;
  for (const InputState& input : rig ? rig->states() : std::vector<InputState>())
    states.push_back({!input.info && input.error.empty(), input.info, input.decoder, input.error});
  states.resize(project->sources.size());
  return states;
}

bool PreviewWorker::follow_live(const Orders& orders, const LiveRig* rig) {
  const bool was_live = done_.project && is_live(*done_.project);
  const bool restarted = !was_live || orders.opening != done_.opening || orders.rigs != done_.rigs;
  const bool new_sources = restarted || done_.project->sources != orders.project->sources;
  if (!was_live) footage_.follow({});
  if (restarted || orders.held != done_.held) pace_ = {};
  if (restarted || orders.redraws != done_.redraws) maker_.forget();
  if (restarted || frames_.size() != orders.project->sources.size()) {
    frames_.assign(orders.project->sources.size(), {});
    health_.clear();
  }
  thumbnails_stale_ |= new_sources;
  const Timeline timeline{.rate = rig != nullptr ? rig->rate() : kDefaultRate};
  if (std::exchange(timeline_, timeline) != timeline || new_sources) reports_.timeline(orders, timeline_);
  return new_sources;
}

void PreviewWorker::read_live(const LiveRig& rig, Rational instant) {
  LiveFrame frame = rig.read(instant);
  // The rig may already follow the next snapshot.
  if (frame.pictures.size() != frames_.size()) return;
  frames_ = std::move(frame.pictures);
  health_ = std::move(frame.health);
  maker_.advance();
}

PreviewWorker::Next PreviewWorker::draw_live(const Orders& orders, const LiveRig* rig, bool settled,
                                             const std::stop_token& stop) {
  const bool new_sources = follow_live(orders, rig);
  const bool edited = std::exchange(done_, orders) != orders;
  const bool running = rig != nullptr && !orders.held;
  std::optional<LivePace::Step> step;
  if (running) {
    const Rational now = rig->now();
    step = pace_.advance(now, timeline_.rate);
    next_due_ = Clock::now() + std::chrono::ceil<Clock::duration>(
                                   std::chrono::duration<double>((pace_.due() - now).to_double()));
  }
  if (step || (rig != nullptr && new_sources)) read_live(*rig, step ? step->instant : rig->now());

  // An edit or a turn of the view shows at once, even between frames.
  if (orders.request != ViewRequest{} && (step || edited || !running)) {
    Picture picture{orders.project, 0, orders.request, settled && !running};
    picture.inspection = orders.inspection;
    picture.frames = frames_;
    picture.health = health_;
    const double budget = 0.5 / std::min(timeline_.rate.to_double(), 60.0);
    if (maker_.make(picture, frames_, orders.canvas.get(), budget, stop)) {
      std::ignore = deliver(orders, picture, {}, stop);
      if (step) ++live_pictures_;
    }
    if (step) live_drops_ += step->dropped;
  }

  const bool thumbnails_due = running && Clock::now() >= thumbnails_at_ + kThumbnailInterval;
  if (thumbnails_due || thumbnails_stale_ || settled) {
    thumbnails_at_ = Clock::now();
    thumbnails_stale_ = true;  // The report also carries the states and the rate.
    refresh_thumbnails(orders);
  }
  return running ? Next::tick : settled ? Next::wait : Next::settle;
}

}  // namespace seamline
