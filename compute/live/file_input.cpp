// A file that plays along with the clock. Its sound has a thread of its own, and so goes on while the
// pictures are slow.
#include <algorithm>
#include <cmath>

#include "compute/core/error.h"
#include "compute/live/input.h"
#include "compute/media/read/sound_reader.h"

namespace seamline {
namespace {

constexpr double kRetrySeconds = 1;

double bits_per_frame(const Source& source, const SourceInfo& info) {
  double bytes = 0;
  std::error_code error;
  for (const std::filesystem::path& file : files_of(source)) {
    const auto size = file_size(file, error);
    if (!error) bytes += static_cast<double>(size);
  }
  return info.kind == SourceKind::still
             ? 0
             : 8 * bytes / static_cast<double>(std::max<std::int64_t>(info.frame_count(), 1));
}

class FileInput final : public Input {
 public:
  FileInput(Surroundings& surroundings, const Source& source, const InputTiming& timing, bool only_sound)
      : Input(surroundings, source, timing), only_sound_(only_sound) {
    if (!only_sound)
      pictures_thread_ = std::jthread([this] { keep_trying(&FileInput::play_pictures, true); });
    sound_thread_ = std::jthread([this] { keep_trying(&FileInput::play_sound, only_sound_); });
  }
  ~FileInput() override { hang_up(); }

  [[nodiscard]] bool can_follow(const Source& wanted) const override {
    const Source own = source();
    return !wanted.has_address() && wanted.files == own.files && wanted.track == own.track &&
           wanted.format.rate == own.format.rate;
  }

 private:
  void keep_trying(void (FileInput::*play)(), bool report) {
    while (true) {
      try {
        return (this->*play)();
      } catch (const Cancelled&) {
        return;
      } catch (const std::exception& error) {
        if (report) fail(error);
      }
      if (!pause(kRetrySeconds)) return;
    }
  }

  void play_pictures() {
    SourceReader reader(surroundings_.device, source());
    const Rational rate = reader.info().rate;
    const double bits = bits_per_frame(reader.source(), reader.info());
    const auto frame_at = [&](double seconds) {
      return static_cast<std::int64_t>(std::ceil(seconds * rate.to_double()));
    };
    Lock lock(mutex_);
    for (std::int64_t frame = frame_at(std::max(showing_seconds(), 0.0)); !quit_.stop_requested();) {
      const Rational time = Rational(frame) / rate;
      const InputTiming timing = timing_;
      const double early = time.to_double() - showing_seconds() - kLeadSeconds;
      if (early > 0) {
        // The delay has grown, and a file need not make the picture wait for it.
        if (changed_.wait_for(lock, quit_.get_token(), std::chrono::duration<double>(early),
                              [&] { return timing != timing_; }))
          frame = std::min(frame, frame_at(std::max(showing_seconds() + kLeadSeconds, 0.0)));
        continue;
      }
      const bool edited = reader.source() != source_;
      const Source wanted = edited ? source_ : Source();
      lock.unlock();
      if (edited) reader.set_source(wanted);
      Image picture =
          reader.read(timing.loop.place_of(time) + reader.source().offset_seconds, quit_.get_token()).image;
      lock.lock();
      const bool first = !std::exchange(connected_, true);
      heard_seconds_ = surroundings_.now_seconds();
      bits_.add(heard_seconds_, bits);
      state_.delay_seconds = timing.lag_seconds;
      add_picture(std::move(picture), time.to_double(), reader.info(), reader.decoder());
      const std::int64_t next = std::max(frame + 1, frame_at(showing_seconds()));
      if (!first) state_.dropped += next - frame - 1;
      frame = next;
    }
  }

  void play_sound() {
    constexpr double kAheadSeconds = 0.5;
    constexpr double kStepSeconds = 0.1;
    if (!only_sound_ && !probe_sound(source())) return;
    SoundReader reader(source(), kLiveSampleRate, kLiveChannels);
    std::vector<float> samples;
    std::int64_t position = 0;
    std::pair<Loop, Rational> played;
    do {
      Lock lock(mutex_);
      const std::pair wanted(timing_.loop, source_.offset_seconds);
      const double showing = showing_seconds();
      const double delay = timing_.sound_delay_seconds;
      lock.unlock();
      const auto& [loop, offset] = wanted;
      // What was read ahead for another timing is read again.
      if (std::exchange(played, wanted) != wanted)
        position = std::min(position, sound_position(showing + kStepSeconds));
      position = std::max(
          {position, sound_position(showing - std::max(delay, 0.0) - kAheadSeconds), std::int64_t{0}});
      for (const std::int64_t end = sound_position(showing - std::min(delay, 0.0) + kAheadSeconds);
           position < end;) {
        const Rational place = loop.place_of(Rational(position, kLiveSampleRate));
        const std::int64_t left =
            ((loop.start_seconds + loop.span_seconds - place) * kLiveSampleRate).round();
        const std::int64_t count =
            loop.span_seconds > 0 ? std::clamp<std::int64_t>(left, 1, end - position) : end - position;
        samples.resize(count * kLiveChannels);
        reader.seek(place + offset);
        reader.read(samples);
        lock.lock();
        add_sound(position, samples);
        lock.unlock();
        position += count;
      }
    } while (pause(kStepSeconds));
  }

  const bool only_sound_;
  std::jthread pictures_thread_, sound_thread_;
};

}  // namespace

std::unique_ptr<Input> open_file_input(Surroundings& surroundings, const Source& source,
                                       const InputTiming& timing, bool only_sound) {
  return std::make_unique<FileInput>(surroundings, source, timing, only_sound);
}

}  // namespace seamline
