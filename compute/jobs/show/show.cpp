#include "compute/jobs/show/show.h"

#include <fmt/chrono.h>

#include <algorithm>
#include <cassert>
#include <cmath>
#include <condition_variable>
#include <future>
#include <utility>

#include "compute/core/clock.h"
#include "compute/core/error.h"
#include "compute/jobs/show/show_view.h"
#include "compute/jobs/show/switchboard.h"
#include "compute/media/outlet/recent.h"

namespace seamline {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

/// A stitch that was held up may catch up on this much, which the rig still has pictures for.
constexpr double kMostLagSeconds = 0.2;
/// Of the frames that it skips, so many still go out, with the picture before.
constexpr double kMostHeldSeconds = 0.4;
/// The share of frames that must be dropped before the machine counts as too slow.
constexpr double kTooSlow = 0.04;
constexpr auto kBetweenComplaints = 30s;

/// What the caller has asked for.
struct Requests {
  std::shared_ptr<const Project> project;
  bool streaming = false;
  std::shared_ptr<const Destination> recording;
  bool operator==(const Requests&) const = default;
};

/// From the start of one output to the end of the last. Closing encoders may outlive it.
struct Run {
  Rational rate;
  std::optional<Rational> origin;  ///< The rig's instant of frame 0, once the encoders are open.

  [[nodiscard]] Rational instant_of(Rational frame) const { return origin.value_or(0) + frame / rate; }
  [[nodiscard]] std::int64_t frames_in(double seconds) const {
    return static_cast<std::int64_t>(seconds * rate.to_double());
  }
};

std::vector<WantedOutput> outputs_for(const Requests& requests) {
  std::vector<WantedOutput> outputs;
  const Project& project = *requests.project;
  const auto add = [&](const Destination& destination, bool from_record_button) {
    outputs.push_back({destination, from_record_button, live_size(project, destination.reframed),
                       !destination.reframed && project.output.projection == Projection::equirect});
  };
  for (const Destination& destination : project.live.destinations) {
    if (requests.streaming && destination.enabled) add(destination, false);
  }
  if (requests.recording) add(*requests.recording, true);
  return outputs;
}

}  // namespace

Size live_size(const Project& project, bool reframed) {
  const Size size = reframed ? project.reframe.size : project.live.size.value_or(project.output.size);
  const Projection projection = (reframed ? project.reframe : project.output).projection;
  if (is_cube(projection)) {
    const int face = std::max(size.width / 6, 1) * 2;
    return {3 * face, 2 * face};
  }
  return {std::max(size.width / 2, 1) * 2, std::max(size.height / 2, 1) * 2};
}

int usual_kilobits_per_second(Size size, Rational rate) {
  // A tenth of a bit for a pixel at 30 frames/s. Faster frames are more alike.
  const double kilobits = 3e-3 * size.width * size.height * std::pow(rate.to_double() / 30, 0.6);
  return static_cast<int>(std::clamp(std::round(kilobits / 100) * 100, 600.0, 200'000.0));
}

struct Show::State {
  void run();
  /// Waits while there is nothing to do. False once the show is over.
  bool take_requests();
  void begin_run();
  void make_frame();
  /// Makes next_frame in each view for which an encoder has room, and pushes it once the clock runs.
  void draw(Rational instant, bool always);
  /// A picture that is not new goes only to encoders with time to spare.
  void push(std::int64_t frame, bool reframed, bool is_new);
  void count_frames();
  void record_cameras(std::filesystem::path folder);
  /// Changes the requests.
  void ask(const std::function<void()>& change);
  void note(const std::string& text) const;

  const std::shared_ptr<LiveRig> rig;
  const ShowOptions options;

  mutable std::mutex mutex;
  std::condition_variable changed;
  Requests asked;
  bool quitting = false, idle = true;
  std::stop_source interruption;
  ShowStatus status;
  Recent delays, pictures, stitch_times, drops;
  std::int64_t newest_picture = -1;
  std::future<void> camera_work;
  bool recording_cameras = false;

  // The thread alone touches these, but for the switchboard's statuses().
  Requests taken;
  std::stop_token stop;
  std::vector<WantedOutput> wanted;
  std::shared_ptr<Run> current;
  LiveEncoderOptions encoding;
  std::int64_t next_frame = 0;
  Workload workload;
  LiveFrame inputs;
  std::array<std::optional<ShowView>, 2> views;
  Clock::time_point next_complaint;
  Switchboard switchboard{options};

  std::jthread thread{[this] { run(); }};
};

void Show::State::note(const std::string& text) const {
  if (options.on_note) options.on_note(text);
}

void Show::State::ask(const std::function<void()>& change) {
  const std::scoped_lock lock(mutex);
  change();
  if (!asked.recording && std::exchange(recording_cameras, false)) record_cameras({});
  if (!asked.streaming && !asked.recording) interruption.request_stop();
  changed.notify_all();
}

void Show::State::record_cameras(std::filesystem::path folder) {
  camera_work = std::async(std::launch::async, [this, folder, before = std::move(camera_work)]() mutable {
    if (before.valid()) before.get();
    try {
      if (folder.empty()) {
        rig->stop_recording_cameras();
      } else {
        create_directories(folder.parent_path());
        rig->record_cameras(folder);
      }
    } catch (const std::exception& error) {
      note(error.what());
    }
  });
}

bool Show::State::take_requests() {
  std::unique_lock lock(mutex);
  const auto has_news = [&] { return asked != taken; };
  if (wanted.empty() && switchboard.idle()) {
    idle = true;
    changed.notify_all();
    changed.wait(lock, [&] { return quitting || has_news(); });
    if (quitting) return false;
    idle = false;
  } else if (!current || !current->origin) {
    changed.wait_for(lock, 5ms, has_news);
  }
  if (interruption.stop_requested()) interruption = {};
  stop = interruption.get_token();
  if (has_news()) {
    taken = asked;
    wanted = taken.project ? outputs_for(taken) : std::vector<WantedOutput>();
  }
  return true;
}

void Show::State::run() {
  while (take_requests()) {
    if (!taken.project) continue;
    try {
      if (wanted.empty()) {
        current.reset();
        for (std::optional<ShowView>& view : views) view.reset();
        inputs = {};
      } else if (!current) {
        begin_run();
      }
      switchboard.arrange(wanted, *taken.project, encoding);
      if (current) make_frame();
      count_frames();
    } catch (const Cancelled&) {
      continue;
    } catch (const std::exception& error) {
      note(error.what());
      ask([&] { asked = {asked.project}; });
    }
  }
}

void Show::State::begin_run() {
  // The cameras tell the rate.
  rig->wait_for_pictures(2, stop);
  current = std::make_shared<Run>(Run{rig->rate()});
  encoding = {.rate = current->rate,
              .codec = options.codec,
              .try_gpu = rig->device()->is_cuda(),
              .sample_rate = kLiveSampleRate,
              .channels = kLiveChannels,
              .read_sound =
                  [this, run = current](Rational seconds, std::span<float> samples) {
                    rig->read_sound(run->instant_of(0) + seconds, samples);
                  },
              .on_new_picture =
                  [this, run = current](std::int64_t frame) {
                    if (options.on_packet) options.on_packet(frame, run->instant_of(frame));
                    const double delay = (rig->now() - run->instant_of(frame)).to_double();
                    const std::scoped_lock lock(mutex);
                    delays.add(delay);
                    if (frame > newest_picture) pictures.add(1);
                    newest_picture = std::max(newest_picture, frame);
                  }};
  next_frame = 0;
  workload = {};
  switchboard.reset_dropped();
  const std::scoped_lock lock(mutex);
  status = {.cameras_folder = status.cameras_folder, .rate = current->rate};
  newest_picture = -1;
  delays = pictures = stitch_times = drops = {};
}

void Show::State::make_frame() {
  Run& run = *current;
  if (!run.origin) {
    const auto opening = [](const Switchboard::Channel& channel) { return channel.encoder->opening(); };
    if (std::ranges::any_of(switchboard.channels(), opening)) return;
    draw(rig->now(), true);  // The first stitch is slow.
    run.origin = Rational::from_seconds(rig->now().to_double());
  }
  if (!rig->wait_until(run.instant_of(next_frame), stop)) return;

  const std::int64_t last =
      options.duration_seconds ? std::max<std::int64_t>((*options.duration_seconds * run.rate).round(), 1) - 1
                               : INT64_MAX;
  const std::int64_t due = ((rig->now() - *run.origin) * run.rate).floor();
  const std::int64_t frame =
      std::clamp(due - (workload.overloaded() ? 0 : run.frames_in(kMostLagSeconds)), next_frame, last);
  for (std::int64_t held = std::max(next_frame, frame - run.frames_in(kMostHeldSeconds)); held < frame;
       ++held) {
    for (const bool reframed : {false, true}) push(held, reframed, false);
  }
  next_frame = frame;
  draw(run.instant_of(frame), frame == last);
  ++next_frame;
  if (frame == last) {
    ask([&] { asked = {asked.project}; });
    switchboard.arrange({}, *taken.project, encoding);
    current.reset();
  }
}

void Show::State::draw(Rational instant, bool always) {
  const Clock::time_point started = Clock::now();
  rig->read(instant, inputs);
  // The rig follows the same edits, but may be one ahead or behind.
  inputs.pictures.resize(taken.project->sources.size());
  inputs.health.resize(taken.project->sources.size());
  std::string error;
  bool drawn = false;
  for (const bool reframed : {false, true}) {
    std::optional<ShowView>& view = views.at(reframed ? 1 : 0);
    bool shown = false;
    bool wanted_now = always;
    for (const Switchboard::Channel& channel : switchboard.channels()) {
      shown |= channel.reframed == reframed;
      wanted_now |= channel.reframed == reframed && channel.encoder->wants_picture();
    }
    if (!shown) view.reset();
    if (!shown || !wanted_now) continue;
    try {
      if (!view) view.emplace(rig->device(), reframed);
      view->draw(*taken.project, inputs);
    } catch (const std::exception& failure) {
      error = failure.what();
    }
    drawn = true;
    if (current->origin) push(next_frame, reframed, true);
  }
  std::ranges::fill(inputs.pictures, Image());
  if (!drawn) return;

  const double seconds = seconds_since(started);
  if (current->origin) workload.add(seconds * current->rate.to_double());
  std::unique_lock lock(mutex);
  stitch_times.add(seconds);
  if (status.error == error) return;
  status.error = error;
  lock.unlock();
  if (!error.empty()) note(error);
  if (options.on_change) options.on_change();
}

void Show::State::push(std::int64_t frame, bool reframed, bool is_new) {
  const std::optional<ShowView>& view = views.at(reframed ? 1 : 0);
  for (const Switchboard::Channel& channel : switchboard.channels()) {
    if (channel.reframed != reframed || !view || view->picture().size() != channel.size) continue;
    if (is_new || channel.encoder->wants_picture()) channel.encoder->push(frame, view->picture());
  }
}

void Show::State::count_frames() {
  const std::int64_t dropped = switchboard.dropped();
  const double rate = encoding.rate.to_double();
  if (next_frame == 0) return;
  std::unique_lock lock(mutex);
  drops.add(static_cast<double>(dropped - status.dropped));
  status.dropped = dropped;
  status.frames = next_frame;
  status.seconds = static_cast<double>(next_frame) / rate;
  if (drops.per_second() < kTooSlow * rate || Clock::now() < next_complaint) return;
  lock.unlock();
  next_complaint = Clock::now() + kBetweenComplaints;
  note(
      fmt::format("frames are being dropped, because the machine is too slow for {:.4g} frames/s; choose a "
                  "smaller size or a lower rate",
                  rate));
}

Show::Show(std::shared_ptr<LiveRig> rig, ShowOptions options)
    : state_(std::make_unique<State>(std::move(rig), std::move(options))) {}

Show::~Show() {
  finish();
  state_->ask([&] { state_->quitting = true; });
}

void Show::follow(std::shared_ptr<const Project> project) {
  state_->ask([&] { state_->asked.project.swap(project); });
}

void Show::set_streaming(bool on) {
  state_->ask([&] { state_->asked.streaming = on; });
}

void Show::set_recording(bool on) {
  State& state = *state_;
  state.ask([&] {
    if (!on) state.asked.recording.reset();
    if (!on || state.asked.recording) return;
    const LiveSettings& live = state.asked.project->live;
    assert(!live.recording_folder.empty());
    const std::string name = fmt::format("Show {:%Y-%m-%d %H-%M-%S}", fmt::localtime(std::time(nullptr)));
    state.asked.recording = std::make_shared<Destination>(
        Destination{.address = live.recording_folder / (name + ".mp4"), .reframed = live.record_reframed});
    state.recording_cameras = live.record_cameras;
    state.status.cameras_folder = live.record_cameras ? live.recording_folder / (name + " cameras") : "";
    if (live.record_cameras) state.record_cameras(state.status.cameras_folder);
  });
}

ShowStatus Show::status() const {
  std::unique_lock lock(state_->mutex);
  ShowStatus status = state_->status;
  status.streaming = state_->asked.streaming;
  status.recording = state_->asked.recording != nullptr;
  status.too_slow = state_->drops.per_second() > kTooSlow * status.rate.to_double();
  status.frames_per_second = state_->pictures.per_second();
  status.stitch_seconds = state_->stitch_times.mean();
  status.delay_seconds = state_->delays.mean();
  lock.unlock();
  status.outputs = state_->switchboard.statuses();
  return status;
}

void Show::finish() {
  State& state = *state_;
  state.ask([&] { state.asked = {state.asked.project}; });
  std::unique_lock lock(state.mutex);
  state.changed.wait(lock, [&] { return state.idle; });
  const std::future<void> cameras = std::move(state.camera_work);
  lock.unlock();
  if (cameras.valid()) cameras.wait();
}

}  // namespace seamline
