#include "app/preview/preview_worker.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "compute/core/error.h"
#include "compute/jobs/footage/pre_roll.h"
#include "compute/media/live/live_source.h"

namespace seamline {
namespace {

/// Longer than the gaps in a drag, so that refining seldom delays an edit.
constexpr std::chrono::milliseconds kRestBeforeRefining{200};
/// How long a seek may decode before the picture that it has reached stands in.
constexpr std::chrono::milliseconds kSeekPatience{40};
/// Of a picture behind its sound; less than people notice.
constexpr std::chrono::milliseconds kToleratedLag{30};
constexpr std::chrono::seconds kRestAfterFailure{1};
constexpr double kEditBudgetSeconds = 0.03;

bool same_files(const std::shared_ptr<const Project>& a, const std::shared_ptr<const Project>& b) {
  return a && b && std::ranges::equal(a->sources, b->sources, {}, &Source::files, &Source::files);
}

/// Fast play shows no more pictures a second than normal play.
std::int64_t stride_of(const Transport& transport) {
  return std::max<std::int64_t>(std::lround(std::abs(transport.speed)), 1);
}

}  // namespace

PreviewWorker::PreviewWorker(const std::shared_ptr<Device>& device, Reports reports)
    : reports_(std::move(reports)),
      footage_(device, reports_.footage),
      maker_(device),
      thread_([this](const std::stop_token& stop) { run(stop); }) {}

bool PreviewWorker::submit(const Orders& orders) {
  const std::scoped_lock lock(mutex_);
  if (orders == orders_) return false;
  // Any other pass is finished, or a drag that outruns the pictures would show none.
  const bool play_ends = orders_.transport.speed != 0 && orders.transport != orders_.transport;
  if (play_ends || !same_files(orders.project, orders_.project)) pass_.request_stop();
  orders_ = orders;
  fresh_ = orders.project != nullptr;
  changed_.notify_all();
  return true;
}

void PreviewWorker::picture_taken() {
  const std::scoped_lock lock(mutex_);
  picture_out_ = false;
  changed_.notify_all();
}

void PreviewWorker::run(const std::stop_token& stop) {
  Next next = Next::wait;
  while (true) {
    std::unique_lock lock(mutex_);
    if (next == Next::settle) changed_.wait_for(lock, stop, kRestBeforeRefining, [&] { return fresh_; });
    if (next == Next::tick) changed_.wait_until(lock, stop, next_due_, [&] { return fresh_; });
    // While playing, the next picture overlaps the showing of the last. An edit would only grow stale.
    if (next == Next::wait || next == Next::settle) {
      changed_.wait(lock, stop, [&] { return !picture_out_ && (fresh_ || next == Next::settle); });
    }
    if (stop.stop_requested()) return;
    const bool settled = !std::exchange(fresh_, false) && next == Next::settle;
    const Orders orders = orders_;
    const std::shared_ptr<const LiveRig> rig = rig_;
    const bool live = orders.project && is_live(*orders.project);
    std::stop_source pass = pass_ = {};
    lock.unlock();

    const std::stop_callback on_stop(stop, [&] { pass.request_stop(); });
    next = Next::wait;
    maker_.set_quality(orders.quality);
    try {
      if (live) {
        next = draw_live(orders, rig.get(), settled, pass.get_token());
      } else if (orders.project) {
        next = draw(orders, settled, pass.get_token());
      }
    } catch (const Cancelled&) {
      maker_.forget();
    } catch (const std::exception& error) {
      maker_.forget();
      reports_.failure(orders, error.what());
      // The cameras' next pictures may be better.
      if (live) next = Next::tick;
      next_due_ = Clock::now() + kRestAfterFailure;
    }
  }
}

void PreviewWorker::follow(const Orders& orders, const std::stop_token& stop) {
  if (orders.project == done_.project && orders.opening == done_.opening) return;
  const bool new_sources =
      !done_.project || orders.opening != done_.opening || done_.project->sources != orders.project->sources;
  thumbnails_stale_ |= new_sources;
  done_.project.reset();
  if (orders.opening != done_.opening) footage_.follow({});  // The files may have changed, or come back.
  footage_.follow(*orders.project);
  const Timeline before = std::exchange(timeline_, footage_.timeline(stop));
  // Most edits change neither, and a report would have the window's lists refreshed ahead of the picture.
  if (new_sources || timeline_ != before) reports_.timeline(orders, timeline_);
}

std::int64_t PreviewWorker::choose_travel(const Orders& orders) const {
  const Transport& transport = orders.transport;
  if (transport != done_.transport) return 0;
  const auto due_after = [&](Clock::duration wait) {
    return static_cast<std::int64_t>(transport.travel(Clock::now() + wait));
  };
  // An edit or a turn of the view shows at once, even between frames.
  if (orders != done_) return std::max(travel_, due_after({}));
  // Skipping saves no decoding, and wastes what was read ahead. So a stumble is made up for without it, and
  // the time spent decoding, which grows with each skip, is no reason to skip further.
  return std::max(travel_ + stride_of(transport), due_after(stitch_time_ - kToleratedLag));
}

void PreviewWorker::pre_roll(const Project& project, std::int64_t frame, const std::stop_token& stop) {
  bool first = true;
  read_frames_before(frame, project, footage_, timeline_, stop,
                     [&](Rational time, std::span<const Image> frames) {
                       maker_.pre_roll(project, time, frames, std::exchange(first, false));
                     });
}

PreviewWorker::Next PreviewWorker::draw(const Orders& orders, bool settled, const std::stop_token& stop) {
  follow(orders, stop);
  const Transport& transport = orders.transport;
  // Until the transport has heard of a new timeline, the picture holds still.
  const bool in_step = transport.timeline == timeline_;
  const bool playing = in_step && transport.speed != 0 && timeline_.frame_count > 1;
  if (transport != done_.transport || orders.redraws != done_.redraws) maker_.forget();
  const std::int64_t last_travel = std::exchange(travel_, playing ? choose_travel(orders) : 0);
  const bool repeated = std::exchange(done_, orders) == orders;

  const auto began = Clock::now();
  const Rational wanted = transport.timeline.time_of(transport.frame_after(travel_));
  Picture picture{orders.project, timeline_.time_of(timeline_.frame_at(wanted)), orders.request, settled};
  const Rational step = Rational(transport.speed < 0 ? -1 : 1) * stride_of(transport) / timeline_.rate;
  const Deadline deadline = playing || settled ? Deadline() : began + kSeekPatience;
  if (settled) pre_roll(*orders.project, timeline_.frame_at(wanted), stop);
  if (const Rational back = std::exchange(last_time_, picture.time) - picture.time; back != 0)
    retreating_ = back > 0 && back < 2;
  footage_.set_cache_bytes(orders.cache_bytes);
  const ReadAhead ahead{.step_seconds = playing ? step : 0, .retreating = retreating_};
  const bool exact = footage_.read(picture.time, frames_, ahead, stop, deadline);
  // One stand-in is enough; more would only slow the decoders.
  if (!exact && repeated) return Next::catch_up;

  if (orders.request != ViewRequest{}) {
    // Decoding and drawing need the other half of a frame's time.
    const double budget = playing ? 0.5 / std::min(timeline_.rate.to_double(), 60.0) : kEditBudgetSeconds;
    const auto decoded = Clock::now();
    picture.inspection = orders.inspection;
    picture.frames = frames_;
    const bool made = maker_.make(picture, frames_, orders.canvas.get(), budget, stop);
    stitch_time_ = Clock::now() - decoded;
    const bool early = playing && travel_ > last_travel;
    if (!deliver(orders, made ? picture : Picture{}, early ? transport.instant_of(travel_) : began, stop)) {
      maker_.forget();
    }
  }
  if (!exact) return Next::catch_up;
  if (settled || thumbnails_stale_) refresh_thumbnails(orders);
  if (playing && orders.request != ViewRequest{}) return Next::play;
  return settled ? Next::wait : Next::settle;
}

bool PreviewWorker::deliver(const Orders& orders, const Picture& picture, Clock::time_point due,
                            const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  const bool interrupted = Clock::now() < due && changed_.wait_until(lock, stop, due, [&] { return fresh_; });
  if (interrupted && orders_.transport != orders.transport) return false;
  if (!picture.project) return true;
  if (!changed_.wait(lock, stop, [&] { return !picture_out_; })) throw Cancelled();
  picture_out_ = true;
  lock.unlock();
  reports_.picture(orders, picture);
  return true;
}

void PreviewWorker::refresh_thumbnails(const Orders& orders) {
  thumbnails_.resize(frames_.size());
  bool changed = std::exchange(thumbnails_stale_, false);
  for (std::size_t i = 0; i < frames_.size(); ++i) {
    const Image& frame = frames_[i];
    Thumbnail& thumbnail = thumbnails_[i];
    if (frame.serial() == thumbnail.frame.serial() && frame.format() == thumbnail.frame.format()) continue;
    thumbnail = {frame, frame ? maker_.thumbnail(frame) : Image()};
    changed = true;
  }
  if (changed) reports_.thumbnails(orders, thumbnails_);
}

}  // namespace seamline
