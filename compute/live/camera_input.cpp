// A source with an address. One thread receives, and never waits for the other, which decodes: so a slow
// machine loses pictures here, and no queue grows in the network.
#include <algorithm>
#include <cmath>
#include <tuple>

#include "compute/core/secrets.h"
#include "compute/live/camera_recorder.h"
#include "compute/live/catch_up.h"
#include "compute/live/input.h"
#include "compute/media/live/parcel_decoder.h"
#include "compute/media/live/parcel_sound.h"

namespace seamline {
namespace {

constexpr double kFirstRetrySeconds = 0.25;
constexpr double kLastRetrySeconds = 1;
/// Cameras lock out a user who guesses quickly.
constexpr double kLoginRetrySeconds = 10;

/// What lasts as long as one connection.
struct Session {
  std::unique_ptr<Connection> connection;
  CameraClock clock, sound_clock;
  double lift_seconds = 0;  ///< What the cameras that share its clock add.
  double picture_stamp_seconds = 0;
  ParcelSound sound{kLiveSampleRate, kLiveChannels};
  SoundSteering steering;

  [[nodiscard]] double offset_seconds() const { return clock.offset_seconds() + lift_seconds; }
};

class CameraInput final : public Input {
 public:
  using Input::Input;
  ~CameraInput() override { hang_up(); }

  [[nodiscard]] bool can_follow(const Source& wanted) const override {
    const Source own = source();
    const auto mode = [](const FormatOverride& format) {
      return std::tie(format.pixels, format.size, format.rate, format.stride_bytes, format.header_bytes);
    };
    return wanted.live == own.live && wanted.files == own.files && wanted.track == own.track &&
           (own.live->kind == LiveKind::stream || mode(wanted.format) == mode(own.format));
  }

 private:
  void keep_connecting() {
    for (double retry = kFirstRetrySeconds;; retry = std::min(2 * retry, kLastRetrySeconds)) {
      const double started = surroundings_.now_seconds();
      try {
        receive();
      } catch (const Cancelled&) {
        return;
      } catch (const std::exception& error) {
        Lock lock(mutex_);
        if (std::exchange(connected_, false)) retry = kFirstRetrySeconds;
        lock.unlock();
        fail(error);
        if (dynamic_cast<const LoginError*>(&error) != nullptr) retry = kLoginRetrySeconds;
      }
      if (!pause(std::max(started + retry - surroundings_.now_seconds(), 0.05))) return;
    }
  }

  [[noreturn]] void receive() {
    Session session{Connection::open(source(), quit_.get_token())};
    for (bool had_key = false;;) {
      Parcel parcel = session.connection->next();
      const double arrival = surroundings_.now_seconds();
      if (parcel.is_sound) {
        if (!session.clock.started()) continue;
        take_sound(session, parcel, arrival);
      } else {
        take_picture(session, parcel, arrival);
      }
      // Before that, its pictures would be decoded from those of the last connection.
      had_key = had_key || (parcel.is_key && !parcel.is_sound);
      if (const auto recorder = surroundings_.recorder.load(); recorder && had_key)
        recorder->offer(id(), parcel);
    }
  }

  void take_picture(Session& session, Parcel& parcel, double arrival) {
    const Lock lock(mutex_);
    CameraClock& clock = session.clock;
    if (!clock.started()) {
      state_.reconnections += std::exchange(was_connected_, true) ? 1 : 0;
      connected_ = true;
      barren_seconds_ = arrival;
    } else if (const double gap = parcel.decode_seconds - session.picture_stamp_seconds;
               clock.settled() && gap < kKeyframeSeconds) {
      const double lost = gap * parcel.tracks->info.detected_rate.to_double() - 0.75;
      state_.dropped += static_cast<std::int64_t>(std::max(lost, 0.0));
    }
    session.picture_stamp_seconds = parcel.decode_seconds;
    clock.observe(parcel.decode_seconds, arrival, timing_.buffer_seconds);
    if (const auto epoch = session.connection->epoch_seconds()) {
      session.lift_seconds = surroundings_.clocks.lift_seconds(
          id(), clock.offset_seconds() - *epoch, clock.settled(), arrival, timing_.buffer_seconds);
    }
    parcel.decode_seconds += session.offset_seconds();
    parcel.show_seconds += session.offset_seconds();

    const double wait = parcel.decode_seconds + timing_.lag_seconds - arrival;
    state_.delay_seconds += (wait - state_.delay_seconds) / (clock.settled() ? 30 : 1);
    state_.drift_ppm = clock.drift_ppm();
    heard_seconds_ = arrival;
    bits_.add(arrival, 8.0 * parcel.bytes);
    waiting_.push_back(parcel);
    changed_.notify_all();

    // Another connection would lose a pipe's place in its frames.
    if (source_.live->kind == LiveKind::pipe) return;
    if (clock.backlogged())
      throw Error("{}: its pictures arrive more slowly than it films them; lower its bit rate", state_.name);
    if (showing_seconds() - barren_seconds_ > kKeyframeSeconds)
      throw Error(decode_error_.empty() ? fmt::format("{}: {}", state_.name, kNothingDecodes)
                                        : decode_error_);
  }

  void take_sound(Session& session, Parcel& parcel, double arrival) {
    // Further from the pictures than this, it is on a clock of its own and only its arrival tells its time.
    constexpr double kAstraySeconds = 3;
    constexpr double kMostLagSeconds = 1;
    const double lag = session.picture_stamp_seconds - parcel.show_seconds;
    const bool astray = std::abs(lag) > kAstraySeconds || !session.connection->sound_shares_clock();
    session.sound_clock.observe(parcel.show_seconds, arrival, kMostLagSeconds);
    parcel.show_seconds +=
        astray ? session.sound_clock.offset_seconds() + session.lift_seconds : session.offset_seconds();
    parcel.decode_seconds = parcel.show_seconds;
    const SoundSteering::Step step = session.steering.place(parcel.show_seconds);
    const std::span<const float> samples = session.sound.decode(parcel, step.stretch);
    session.steering.advance(std::ssize(samples) / kLiveChannels);

    const Lock lock(mutex_);
    if (!astray && lag < kMostLagSeconds) sound_lag_.observe(lag, arrival);
    bits_.add(arrival, 8.0 * parcel.bytes);
    add_sound(step.position, samples);
  }

  /// Leaves out what is too late to be worth decoding. True if it has.
  bool catch_up() {
    const std::ptrdiff_t count = parcels_to_skip(waiting_, showing_seconds());
    state_.dropped += count;
    waiting_.erase(waiting_.begin(), waiting_.begin() + count);
    return count > 0;
  }

  /// False once it has been hung up.
  bool wait_for_work(Lock& lock) {
    while (changed_.wait(lock, quit_.get_token(), [&] { return !waiting_.empty(); }) &&
           !quit_.stop_requested()) {
      const double early = waiting_.front().decode_seconds - showing_seconds() - kLeadSeconds;
      if (early <= 0) return true;
      const InputTiming timing = timing_;
      changed_.wait_for(lock, quit_.get_token(), std::chrono::duration<double>(early),
                        [&] { return timing != timing_; });
    }
    return false;
  }

  void keep_decoding() {
    std::optional<ParcelDecoder> decoder;
    std::vector<LivePicture> pictures;
    bool skipped = false;
    for (Lock lock(mutex_); wait_for_work(lock); pictures.clear()) {
      skipped = catch_up() || skipped;
      if (waiting_.empty()) continue;
      const Parcel parcel = std::move(waiting_.front());
      waiting_.pop_front();
      const bool hurry = showing_seconds() - parcel.decode_seconds > kHurrySeconds;
      if (decoded_source_ != source_) decoded_source_ = source_;
      lock.unlock();
      std::string error;
      try {
        if (!decoder) decoder.emplace(surroundings_.device);
        if (skipped) decoder->skip_to_keyframe();
        decoder->decode(parcel, decoded_source_, hurry, pictures);
      } catch (const std::exception& failure) {
        decoder.reset();
        pictures.clear();
        fail(failure);
        error = failure.what();
      }
      lock.lock();
      if (!error.empty()) decode_error_ = error;
      skipped = skipped && !parcel.is_key;
      if (pictures.empty() && (hurry || skipped)) ++state_.dropped;
      for (LivePicture& picture : pictures) show(picture, *decoder);
    }
  }

  void show(LivePicture& picture, const ParcelDecoder& decoder) {
    if (!picture.image) {
      ++state_.dropped;
      return;
    }
    barren_seconds_ = std::max(barren_seconds_, picture.show_seconds);
    decode_error_.clear();
    add_picture(std::move(picture.image), picture.show_seconds, decoder.info(), decoder.decoder());
  }

  std::deque<Parcel> waiting_;  ///< The jitter buffer.
  bool was_connected_ = false;
  double barren_seconds_ = 0;  ///< Since when this connection has given no picture.
  std::string decode_error_;
  Source decoded_source_;  ///< The decoding thread's own copy.
  std::jthread receiver_{[this] { keep_connecting(); }};
  std::jthread decoder_{[this] { keep_decoding(); }};
};

}  // namespace

std::unique_ptr<Input> open_camera_input(Surroundings& surroundings, const Source& source,
                                         const InputTiming& timing) {
  return std::make_unique<CameraInput>(surroundings, source, timing);
}

}  // namespace seamline
