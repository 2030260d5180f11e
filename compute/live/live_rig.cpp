#include "compute/live/live_rig.h"

#include <algorithm>
#include <cmath>

#include "compute/core/clock.h"
#include "compute/core/error.h"
#include "compute/live/camera_recorder.h"
#include "compute/live/input.h"

namespace seamline {
namespace {

using Lock = std::unique_lock<std::mutex>;

constexpr double kWatchSeconds = 0.05;
/// Packets wait in memory for this long at most.
constexpr double kMostLagSeconds = 30;

bool looks_alike(const InputState& a, const InputState& b) {
  const bool same_info = a.info && b.info ? a.info->format == b.info->format &&
                                                a.info->rate == b.info->rate && a.info->codec == b.info->codec
                                          : !a.info && !b.info;
  return same_info && a.phase == b.phase && a.error == b.error && a.decoder.name == b.decoder.name;
}

/// Empty unless the user should be told of the change.
std::string news_of(const InputState& before, const InputState& now) {
  if (now.phase == InputPhase::live)
    return before.phase != InputPhase::live && !before.error.empty() ? now.name + " is live" : "";
  const bool lost = before.phase == InputPhase::live || (before.error.empty() && !now.error.empty());
  return lost || (now.needs_password && !before.needs_password)
             ? now.error + " (it is tried again until it answers)"
             : "";
}

}  // namespace

struct LiveRig::State {
  State(std::shared_ptr<Device> device, LiveRigOptions given) : options(std::move(given)) {
    surroundings.device = std::move(device);
  }

  [[nodiscard]] Source sound_file_source() const {
    return {.files = {project.sound.file}, .offset_seconds = project.sound.offset_seconds};
  }
  [[nodiscard]] const Input* sound_input() const {
    return sound_source ? inputs[*sound_source].get() : sound_file.get();
  }
  void note(const std::string& text) const {
    if (options.on_note) options.on_note(text);
  }

  void retire(std::unique_ptr<Input>& input) {
    if (!input) return;
    input->hang_up();
    retired.push_back(std::move(input));
  }

  /// The span that the files share, in whole frames.
  [[nodiscard]] Loop find_loop(std::span<const InputState> states) const {
    Loop loop;
    std::optional<Rational> end, rate;
    for (const Camera& camera : project.cameras) {
      const Source& source = project.sources[camera.source];
      const std::optional<SourceInfo>& info = states[camera.source].info;
      if (!camera.enabled || source.has_address() || !info || info->kind == SourceKind::still) continue;
      const Rational own_end = info->duration_seconds - source.offset_seconds;
      loop.start_seconds = std::max(loop.start_seconds, Rational(0) - source.offset_seconds);
      end = std::min(end.value_or(own_end), own_end);
      rate = rate.value_or(info->rate);
    }
    if (end)
      loop.span_seconds =
          Rational(std::max<std::int64_t>(((*end - loop.start_seconds) * *rate).round(), 1)) / *rate;
    return loop;
  }

  /// The sources whose sound may be wanted, the best first.
  [[nodiscard]] std::vector<int> sound_candidates() const {
    std::vector<int> sources;
    if (project.sound.choice == SoundChoice::camera) return {project.cameras.at(project.sound.camera).source};
    for (const Camera& camera : project.cameras) {
      if (project.sound.choice == SoundChoice::automatic && camera.enabled &&
          inputs[camera.source]->has_sound())
        sources.push_back(camera.source);
    }
    return sources;
  }

  /// Works out every input's lag, since nothing can be shown before it has come.
  std::vector<InputState> retime() {
    std::vector<InputState> states;
    for (const auto& input : inputs) states.push_back(input->state());
    const std::vector<int> candidates = sound_candidates();
    const auto live =
        std::ranges::find(candidates, InputPhase::live, [&](int source) { return states[source].phase; });
    sound_source.reset();
    if (!candidates.empty()) sound_source = live == candidates.end() ? candidates.front() : *live;

    InputTiming common{project.live.buffer_seconds, 0, project.live.sound_delay_seconds.to_double(),
                       find_loop(states)};
    const auto advance_of = [&](int source) {
      return project.sources[source].has_address() ? project.sources[source].offset_seconds.to_double() : 0;
    };
    double base = 0;
    for (const Camera& camera : project.cameras) {
      if (camera.enabled) base = std::max(base, advance_of(camera.source));
    }
    for (const int source : candidates) {
      // Sound is sent in lumps. It may use up half of the buffer, and beyond that the pictures wait for it.
      const double lump =
          std::ceil(std::max(inputs[source]->sound_lag_seconds() - common.buffer_seconds / 2, 0.0) * 10) / 10;
      if (project.sources[source].has_address())
        base = std::max(base, advance_of(source) + lump - common.sound_delay_seconds);
    }
    common.lag_seconds = std::min(common.buffer_seconds + base, kMostLagSeconds);
    for (int i = 0; i < std::ssize(inputs); ++i) {
      InputTiming timing = common;
      timing.lag_seconds =
          std::clamp(common.lag_seconds - advance_of(i), common.buffer_seconds, kMostLagSeconds);
      retimed = retimed || timing != inputs[i]->timing();
      inputs[i]->follow(project.sources[i], timing);
    }
    if (sound_file) sound_file->follow(sound_file_source(), common);
    if (const auto recorder = surroundings.recorder.load(); recorder && std::exchange(retimed, false))
      seat(*recorder);
    return states;
  }

  void seat(CameraRecorder& recorder) const {
    std::vector<CameraRecorder::Seat> seats;
    for (const auto& input : inputs) seats.push_back({input->id(), input->timing()});
    if (sound_file) seats.push_back({sound_file->id(), sound_file->timing()});
    recorder.follow(project, std::move(seats));
  }

  /// Silence sends no message, so somebody has to look.
  void watch(const std::stop_token& stop) {
    std::map<int, InputState> seen;
    std::string sound_error;
    while (sleep_for(kWatchSeconds, stop)) {
      Lock lock(mutex);
      std::vector<InputState> states = retime();
      std::vector<int> ids;
      for (const auto& input : inputs) ids.push_back(input->id());
      const std::string error = sound_file ? sound_file->state().error : "";
      const auto closing = std::exchange(retired, {});
      lock.unlock();
      if (std::exchange(sound_error, error) != error && !error.empty()) note(error);
      bool changed = false;
      std::erase_if(seen, [&](const auto& entry) { return std::ranges::count(ids, entry.first) == 0; });
      for (std::size_t i = 0; i < ids.size(); ++i) {
        InputState& before = seen[ids[i]];
        // Without their secrets, two cameras may have one name.
        if (const std::string news = news_of(before, states[i]); !news.empty())
          note(fmt::format("input {}: {}", i, news));
        changed = changed || !looks_alike(before, states[i]);
        before = std::move(states[i]);
      }
      if (changed && options.on_change) options.on_change();
    }
  }

  const LiveRigOptions options;
  Surroundings surroundings;
  mutable std::mutex mutex;
  Project project;
  std::vector<std::unique_ptr<Input>> inputs;
  std::unique_ptr<Input> sound_file;
  std::vector<std::unique_ptr<Input>> retired;  ///< The watcher waits for their threads.
  std::optional<int> sound_source;
  bool retimed = false;  ///< Since the recorder was told.
  std::jthread watcher;
};

LiveRig::LiveRig(std::shared_ptr<Device> device, LiveRigOptions options)
    : state_(std::make_unique<State>(std::move(device), std::move(options))) {
  state_->watcher = std::jthread([&state = *state_](const std::stop_token& stop) { state.watch(stop); });
}

LiveRig::~LiveRig() {
  state_->watcher = {};
  for (auto& input : state_->inputs) state_->retire(input);
  state_->retire(state_->sound_file);
  stop_recording_cameras();
}

void LiveRig::follow(const Project& project) {
  State& state = *state_;
  const Lock lock(state.mutex);
  state.project = project;
  state.retimed = true;
  const InputTiming timing{project.live.buffer_seconds, project.live.buffer_seconds};
  std::vector<std::unique_ptr<Input>> old(project.sources.size());
  old.swap(state.inputs);
  for (const bool exactly : {true, false}) {
    for (std::size_t i = 0; i < state.inputs.size(); ++i) {
      const Source& source = project.sources[i];
      const auto found = std::ranges::find_if(old, [&](const auto& input) {
        return input && (exactly ? input->source() == source : input->can_follow(source));
      });
      if (!state.inputs[i] && found != old.end()) state.inputs[i] = std::move(*found);
    }
  }
  for (auto& input : old) state.retire(input);
  for (std::size_t i = 0; i < state.inputs.size(); ++i) {
    const Source& source = project.sources[i];
    if (state.inputs[i]) continue;
    state.inputs[i] = source.has_address() ? open_camera_input(state.surroundings, source, timing)
                                           : open_file_input(state.surroundings, source, timing);
  }
  const bool from_file = project.sound.choice == SoundChoice::file;
  if (state.sound_file && !(from_file && state.sound_file->can_follow(state.sound_file_source())))
    state.retire(state.sound_file);
  if (from_file && !state.sound_file)
    state.sound_file = open_file_input(state.surroundings, state.sound_file_source(), timing, true);
  state.retime();
}

const std::shared_ptr<Device>& LiveRig::device() const {
  return state_->surroundings.device;
}

Rational LiveRig::now() const {
  return Rational::from_seconds(state_->surroundings.now_seconds());
}

bool LiveRig::wait_until(Rational time, const std::stop_token& stop) const {
  const auto since =
      std::chrono::ceil<std::chrono::microseconds>(std::chrono::duration<double>(time.to_double()));
  return sleep_until(state_->surroundings.origin + since, stop);
}

bool LiveRig::wait_for_pictures(double seconds, const std::stop_token& stop) const {
  for (const double end = now().to_double() + seconds;;) {
    bool all = true, pending = false;
    {
      const Lock lock(state_->mutex);
      for (const Camera& camera : state_->project.cameras) {
        const Input& input = *state_->inputs[camera.source];
        if (!camera.enabled || input.has_begun()) continue;
        all = false;
        pending = pending || input.state().error.empty();
      }
      if (!pending) state_->retime();
    }
    if (!pending || now().to_double() >= end) return all;
    if (!sleep_for(kWatchSeconds, stop)) throw Cancelled();
  }
}

Rational LiveRig::rate() const {
  const Lock lock(state_->mutex);
  if (state_->project.output.rate) return *state_->project.output.rate;
  for (const Camera& camera : state_->project.cameras) {
    const std::optional<SourceInfo> info = state_->inputs[camera.source]->state().info;
    if (camera.enabled && info && info->kind != SourceKind::still) return info->rate;
  }
  return kDefaultRate;
}

void LiveRig::read(Rational time, LiveFrame& frame) const {
  const Lock lock(state_->mutex);
  frame.time = time;
  frame.pictures.clear();
  frame.health.clear();
  for (const auto& input : state_->inputs) {
    PictureLine::Shown shown = input->picture_at(time.to_double());
    frame.pictures.push_back(std::move(shown.picture));
    frame.health.push_back(shown.health);
  }
}

LiveFrame LiveRig::read(Rational time) const {
  LiveFrame frame;
  read(time, frame);
  return frame;
}

void LiveRig::read_sound(Rational time, std::span<float> samples) const {
  const Lock lock(state_->mutex);
  std::ranges::fill(samples, 0.0F);
  if (const Input* input = state_->sound_input())
    input->read_sound(time.to_double(), state_->project.live.sound_delay_seconds.to_double(), samples);
}

void LiveRig::read_sound_of(int source, Rational time, std::span<float> samples) const {
  const Lock lock(state_->mutex);
  std::ranges::fill(samples, 0.0F);
  if (source < std::ssize(state_->inputs)) state_->inputs[source]->read_sound(time.to_double(), 0, samples);
}

std::optional<int> LiveRig::sound_source() const {
  const Lock lock(state_->mutex);
  return state_->sound_source;
}

bool LiveRig::has_sound() const {
  const Lock lock(state_->mutex);
  const Input* input = state_->sound_input();
  return input != nullptr && input->has_sound();
}

std::array<float, 2> LiveRig::peaks() const {
  const Lock lock(state_->mutex);
  const Input* input = state_->sound_input();
  return input == nullptr ? std::array<float, 2>{}
                          : input->peaks(state_->project.live.sound_delay_seconds.to_double());
}

std::vector<InputState> LiveRig::states() const {
  const Lock lock(state_->mutex);
  std::vector<InputState> states;
  for (const auto& input : state_->inputs) {
    states.push_back(input->state());
    states.back().peaks = input->peaks(0);
  }
  return states;
}

void LiveRig::record_cameras(const std::filesystem::path& folder) {
  stop_recording_cameras();
  const auto recorder = std::make_shared<CameraRecorder>(
      folder, [&state = *state_](const std::string& text) { state.note(text); });
  const Lock lock(state_->mutex);
  state_->seat(*recorder);
  state_->surroundings.recorder = recorder;
}

std::filesystem::path LiveRig::stop_recording_cameras() {
  const auto recorder = state_->surroundings.recorder.exchange(nullptr);
  return recorder ? recorder->finish() : std::filesystem::path();
}

}  // namespace seamline
