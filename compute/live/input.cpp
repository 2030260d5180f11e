#include "compute/live/input.h"

#include <algorithm>

#include "compute/core/secrets.h"
#include "compute/media/live/live_source.h"

namespace seamline {
namespace {

constexpr double kMeterSeconds = 2;
constexpr double kSoundKeptSeconds = 3;

std::atomic<int> last_id;

}  // namespace

Rational Loop::place_of(Rational seconds) const {
  if (span_seconds <= 0) return start_seconds + seconds;
  return start_seconds + seconds - span_seconds * (seconds / span_seconds).floor();
}

void RateMeter::add(double now_seconds, double amount) {
  events_.emplace_back(now_seconds, amount);
  while (events_.front().first < now_seconds - kMeterSeconds) events_.pop_front();
}

double RateMeter::per_second(double now_seconds) const {
  const auto first =
      std::ranges::lower_bound(events_, now_seconds - kMeterSeconds, {}, &std::pair<double, double>::first);
  if (events_.end() - first < 2) return 0;
  double sum = 0;
  for (auto event = first + 1; event != events_.end(); ++event) sum += event->second;
  // From event to event while they flow, so that a steady rate reads steadily.
  constexpr double kPauseSeconds = 0.25;
  return sum /
         std::max(std::max(events_.back().first, now_seconds - kPauseSeconds) - first->first, kPauseSeconds);
}

Input::Input(Surroundings& surroundings, Source source, const InputTiming& timing)
    : surroundings_(surroundings), source_(std::move(source)), timing_(timing), id_(++last_id) {
  state_.name = name_of_input(source_);
}

Source Input::source() const {
  const Lock lock(mutex_);
  return source_;
}

InputTiming Input::timing() const {
  const Lock lock(mutex_);
  return timing_;
}

void Input::follow(const Source& source, const InputTiming& timing) {
  const Lock lock(mutex_);
  if (source == source_ && timing == timing_) return;
  source_ = source;
  timing_ = timing;
  changed_.notify_all();
}

PictureLine::Shown Input::picture_at(double seconds) const {
  const Lock lock(mutex_);
  return pictures_.at(seconds - timing_.lag_seconds);
}

void Input::read_sound(double seconds, double delay_seconds, std::span<float> samples) const {
  const Lock lock(mutex_);
  sound_.read(sound_position(seconds) - sound_position(timing_.lag_seconds + delay_seconds), samples);
}

std::array<float, kLiveChannels> Input::peaks(double delay_seconds) const {
  const Lock lock(mutex_);
  return sound_.peaks(sound_position(showing_seconds() - delay_seconds));
}

InputState Input::state() const {
  const Lock lock(mutex_);
  const double now = surroundings_.now_seconds();
  InputState state = state_;
  state.frames_per_second = frames_.per_second(now);
  state.kilobits_per_second = bits_.per_second(now) / 1000;
  if (pictures_.empty() || !state.info) return state;
  const double limit = std::max(1.0, 1.8 / state.info->rate.to_double());
  const bool live =
      connected_ && now - heard_seconds_ < limit && showing_seconds() - pictures_.fresh_seconds() < limit;
  state.phase = live ? InputPhase::live : InputPhase::silent;
  if (live) {
    state.error.clear();
    state.needs_password = false;
  } else if (state.error.empty()) {
    state.error = fmt::format("{} has stopped giving pictures", state.name);
  }
  return state;
}

bool Input::has_begun() const {
  const Lock lock(mutex_);
  return pictures_.has_begun(showing_seconds());
}

bool Input::has_sound() const {
  const Lock lock(mutex_);
  return has_sound_;
}

double Input::sound_lag_seconds() const {
  const Lock lock(mutex_);
  return sound_lag_.seconds();
}

void Input::add_picture(Image picture, double seconds, const SourceInfo& info, const DecoderInfo& decoder) {
  const double step = 1 / info.rate.to_double();
  const double showing = showing_seconds();
  if (!pictures_.empty() && seconds + step / 2 < showing) ++state_.late;
  pictures_.add(std::move(picture), seconds, showing, step, !has_failed_);
  frames_.add(surroundings_.now_seconds(), 1);
  state_.info = info;
  state_.decoder = decoder;
  if (!connected_) return;
  state_.error.clear();
  state_.needs_password = false;
}

void Input::add_sound(std::int64_t position, std::span<const float> samples) {
  has_sound_ = has_sound_ || !samples.empty();
  sound_.forget_before(
      sound_position(showing_seconds() - std::max(timing_.sound_delay_seconds, 0.0) - kSoundKeptSeconds));
  sound_.write(position, samples);
}

void Input::fail(const std::exception& error) {
  const Lock lock(mutex_);
  has_failed_ = true;
  state_.error = redacted(error.what());
  state_.needs_password = dynamic_cast<const LoginError*>(&error) != nullptr;
}

}  // namespace seamline
