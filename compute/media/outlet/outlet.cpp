#include "compute/media/outlet/outlet.h"

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <utility>

#include "compute/core/secrets.h"
#include "compute/media/outlet/muxer.h"
#include "compute/media/outlet/recent.h"

namespace seamline {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;
using Lock = std::unique_lock<std::mutex>;

/// For a server to answer, or to take one packet.
constexpr auto kPatience = 6s;
constexpr auto kTimeToClose = 1s;
constexpr auto kShortestPause = 250ms;
constexpr auto kLongestPause = 2000ms;
/// A stream that is further behind skips to the present. A disk may fall much further behind.
constexpr double kMostBacklogSeconds = 3;
constexpr std::int64_t kMostBacklogBytes = 256 << 20;

bool is_picture(const AVPacket& packet) {
  return packet.stream_index == 0;
}

}  // namespace

struct Outlet::State {
  void run();
  /// Returns once it is closed and all is written. The lock is released while it waits for the destination.
  void serve(Lock& lock, bool first);
  void discard_queue();
  [[nodiscard]] double seconds_of(std::int64_t frames) const;
  /// These release the lock while they call back.
  void fail(Lock& lock, const std::string& error);
  void tell(Lock& lock, const std::string& note);

  OutletOptions options;
  const bool network = Address::parse(options.destination.address).has_value();
  std::atomic<Clock::time_point> deadline = Clock::time_point::max(), close_by = Clock::time_point::max();

  std::mutex callback_mutex;
  bool forsaken = false;

  std::mutex mutex;
  std::condition_variable changed;
  std::shared_ptr<const media::EncodedTracks> tracks;
  OutletStatus status;
  Recent bytes;
  bool closing = false;
  bool accepting = true;  ///< Also during the first attempt, so that a show goes out from its first frame.
  bool needs_keyframe = true, requests_keyframe = true;
  std::deque<media::Owned<AVPacket>> queue;
  std::int64_t queued_frames = 0, queued_bytes = 0;
};

double Outlet::State::seconds_of(std::int64_t frames) const {
  return tracks ? static_cast<double>(frames) * av_q2d(tracks->list[0].time_base) : 0;
}

void Outlet::State::discard_queue() {
  status.dropped += std::exchange(queued_frames, 0);
  queued_bytes = 0;
  queue.clear();
  needs_keyframe = true;
}

void Outlet::State::tell(Lock& lock, const std::string& note) {
  lock.unlock();
  if (const std::scoped_lock calling(callback_mutex); !forsaken) {
    if (options.on_note && !note.empty()) options.on_note(note);
    if (options.on_change) options.on_change();
  }
  lock.lock();
}

void Outlet::State::fail(Lock& lock, const std::string& error) {
  accepting = false;
  discard_queue();
  status.phase = OutletPhase::retrying;
  if (std::exchange(status.error, error) != error) tell(lock, error);
}

void Outlet::State::serve(Lock& lock, bool first) {
  const auto unlocked = [&](const auto& work) {
    deadline = Clock::now() + kPatience;
    lock.unlock();
    work();
    lock.lock();
  };
  const auto give_up = [](void* self) {
    const auto& state = *static_cast<const State*>(self);
    return static_cast<int>(state.network &&
                            Clock::now() > std::min<Clock::time_point>(state.deadline, state.close_by));
  };
  const bool listening = media::listens(options.destination);
  if (listening) accepting = false;
  std::optional<media::Muxer> muxer;
  // It must go while the lock is free, since hanging up may wait.
  try {
    unlocked([&] {
      if (listening) deadline = Clock::time_point::max();
      muxer.emplace(options, *tracks, AVIOInterruptCB{give_up, this}).open(first && options.overwrite);
    });
    if (listening) discard_queue();
    accepting = true;
    requests_keyframe = needs_keyframe;
    status.file = muxer->file();

    std::optional<std::int64_t> last_frame;
    while (changed.wait(lock, [&] { return closing || !queue.empty(); }), !queue.empty()) {
      const media::Owned<AVPacket> packet = std::move(queue.front());
      queue.pop_front();
      const int size = packet->size;
      const std::int64_t frame = packet->pts;
      const bool picture = is_picture(*packet);
      queued_bytes -= size;
      queued_frames -= picture ? 1 : 0;
      unlocked([&] { muxer->write(*packet); });
      status.bytes += size;
      bytes.add(size);
      if (!picture) continue;
      ++status.frames;
      status.seconds += seconds_of(frame - last_frame.value_or(frame - 1));
      if (std::exchange(last_frame, frame)) continue;

      const bool renamed = !status.file.empty() && status.file != options.destination.address;
      const bool again = !std::exchange(status.error, {}).empty();
      if (status.frames > 1) ++status.reconnections;
      status.phase = OutletPhase::sending;
      const std::string name = public_address(options.destination.address, AddressUse::output);
      tell(lock, renamed ? fmt::format("{} exists, so the recording goes to {}", name, status.file.string())
                 : again ? fmt::format("{} is taking the show", name)
                         : "");
    }
    unlocked([&] {
      muxer->finish();
      muxer.reset();
    });
  } catch (...) {
    if (lock) lock.unlock();
    deadline = Clock::now();
    muxer.reset();
    lock.lock();
    throw;
  }
}

void Outlet::State::run() {
  Lock lock(mutex);
  changed.wait(lock, [&] { return closing || tracks; });
  auto pause = kShortestPause;
  for (bool first = true; tracks && (!closing || (first && !queue.empty())); first = false) {
    const double seconds_before = status.seconds;
    try {
      serve(lock, first);
    } catch (const std::exception& error) {
      // To hang up on a server at the end is no failure.
      if (!closing || !network) fail(lock, network ? redacted(error.what()) : error.what());
    }
    if (status.seconds > seconds_before + 2) pause = kShortestPause;
    changed.wait_for(lock, pause, [&] { return closing; });
    pause = std::min(2 * pause, kLongestPause);
  }
  discard_queue();
  status.phase = OutletPhase::closed;
  changed.notify_all();
  tell(lock, {});
}

Outlet::Outlet(OutletOptions options)
    : state_(std::make_shared<State>(std::move(options))), thread_([state = state_] { state->run(); }) {}

Outlet::~Outlet() {
  close();
  while (!closed()) std::this_thread::sleep_for(5ms);
  {
    const std::scoped_lock calling(state_->callback_mutex);
    state_->forsaken = true;
  }
  Lock lock(state_->mutex);
  const bool ended = state_->status.phase == OutletPhase::closed;
  lock.unlock();
  ended ? thread_.join() : thread_.detach();
}

void Outlet::start(std::shared_ptr<const media::EncodedTracks> tracks) {
  const std::scoped_lock lock(state_->mutex);
  if (!state_->tracks) state_->tracks = std::move(tracks);
  state_->changed.notify_all();
}

void Outlet::send(const AVPacket& packet) {
  State& state = *state_;
  const std::scoped_lock lock(state.mutex);
  if (state.closing) return;
  if (state.queued_bytes > kMostBacklogBytes ||
      (state.network && state.seconds_of(state.queued_frames) > kMostBacklogSeconds)) {
    state.discard_queue();
  }
  const bool picture = is_picture(packet);
  if (state.accepting && picture && (packet.flags & AV_PKT_FLAG_KEY) != 0) state.needs_keyframe = false;
  if (state.needs_keyframe) {
    if (picture && (state.status.frames > 0 || !state.status.error.empty())) ++state.status.dropped;
    return;
  }
  state.queue.push_back(media::own(av_packet_clone(&packet)));
  state.queued_bytes += packet.size;
  state.queued_frames += picture ? 1 : 0;
  state.changed.notify_all();
}

bool Outlet::take_keyframe_request() {
  const std::scoped_lock lock(state_->mutex);
  return std::exchange(state_->requests_keyframe, false);
}

void Outlet::refuse(const std::string& cause) {
  Lock lock(state_->mutex);
  if (!state_->closing) state_->fail(lock, media::outlet_error(state_->options.destination, cause).what());
}

void Outlet::close() {
  State& state = *state_;
  const std::scoped_lock lock(state.mutex);
  if (std::exchange(state.closing, true)) return;
  state.close_by =
      Clock::now() + (state.queue.empty() && state.status.phase != OutletPhase::sending ? 0s : kTimeToClose);
  state.changed.notify_all();
}

bool Outlet::closed() const {
  return status().phase == OutletPhase::closed;
}

OutletStatus Outlet::status() const {
  State& state = *state_;
  const std::scoped_lock lock(state.mutex);
  OutletStatus status = state.status;
  status.kilobits_per_second = state.bytes.per_second() * 8 / 1000;
  status.backlog_seconds = state.seconds_of(state.queued_frames);
  if (state.closing && status.phase != OutletPhase::closed) {
    const bool stuck = state.network && Clock::now() - 500ms > state.close_by.load();
    status.phase = stuck ? OutletPhase::closed : OutletPhase::closing;
  }
  return status;
}

}  // namespace seamline
