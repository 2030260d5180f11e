// One source of a LiveRig. Its pictures and sound are filed under the times at which they arrive, or would at
// their quickest, and show a lag later.
#pragma once

#include <atomic>
#include <condition_variable>
#include <thread>

#include "compute/core/clock.h"
#include "compute/live/camera_clock.h"
#include "compute/live/input_state.h"
#include "compute/live/picture_line.h"
#include "compute/live/sound_line.h"

namespace seamline {

class CameraRecorder;

/// What all the inputs of a rig share.
struct Surroundings {
  std::shared_ptr<Device> device;
  const std::chrono::steady_clock::time_point origin = std::chrono::steady_clock::now();
  SharedClocks clocks;
  std::atomic<std::shared_ptr<CameraRecorder>> recorder;

  [[nodiscard]] double now_seconds() const { return seconds_since(origin); }
};

/// The stretch of a project that its files play again and again.
struct Loop {
  Rational start_seconds;
  Rational span_seconds;  ///< 0 if they do not repeat.

  /// The project's time at a time of arrival.
  [[nodiscard]] Rational place_of(Rational seconds) const;
  bool operator==(const Loop&) const = default;
};

struct InputTiming {
  double buffer_seconds = 0;
  double lag_seconds = 0;
  double sound_delay_seconds = 0;
  Loop loop;
  bool operator==(const InputTiming&) const = default;
};

/// The last two seconds' worth of something.
class RateMeter {
 public:
  void add(double now_seconds, double amount);
  [[nodiscard]] double per_second(double now_seconds) const;

 private:
  std::deque<std::pair<double, double>> events_;
};

/// It works on threads of its own from the start. Every call is for any thread, and none waits for those.
class Input {
 public:
  Input(Surroundings& surroundings, Source source, const InputTiming& timing);
  virtual ~Input() = default;

  /// Tells inputs apart for as long as the program runs.
  [[nodiscard]] int id() const { return id_; }
  [[nodiscard]] Source source() const;
  [[nodiscard]] InputTiming timing() const;
  /// Whether it can become `source` without starting again.
  [[nodiscard]] virtual bool can_follow(const Source& source) const = 0;
  void follow(const Source& source, const InputTiming& timing);
  /// Asks its threads to end, so that many inputs can close at once. The destructor waits for them.
  void hang_up() { quit_.request_stop(); }

  /// These take instants of the rig.
  [[nodiscard]] PictureLine::Shown picture_at(double seconds) const;
  void read_sound(double seconds, double delay_seconds, std::span<float> samples) const;
  [[nodiscard]] std::array<float, kLiveChannels> peaks(double delay_seconds) const;

  [[nodiscard]] InputState state() const;
  /// Its first picture is due.
  [[nodiscard]] bool has_begun() const;
  [[nodiscard]] bool has_sound() const;
  /// As SoundLag.
  [[nodiscard]] double sound_lag_seconds() const;

 protected:
  using Lock = std::unique_lock<std::mutex>;
  /// Pictures are decoded this long before they show.
  static constexpr double kLeadSeconds = 0.2;

  /// The time of arrival that is showing now. These three need the lock.
  [[nodiscard]] double showing_seconds() const { return surroundings_.now_seconds() - timing_.lag_seconds; }
  void add_picture(Image picture, double seconds, const SourceInfo& info, const DecoderInfo& decoder);
  void add_sound(std::int64_t position, std::span<const float> samples);

  /// Says why there are no pictures, until the next one.
  void fail(const std::exception& error);
  /// False once it has been hung up.
  [[nodiscard]] bool pause(double seconds) const { return sleep_for(seconds, quit_.get_token()); }

  Surroundings& surroundings_;
  std::stop_source quit_;

  mutable std::mutex mutex_;
  std::condition_variable_any changed_;
  Source source_;
  InputTiming timing_;
  InputState state_;
  bool connected_ = false;
  double heard_seconds_ = 0;  ///< When a picture last arrived, even one that is not decoded yet.
  SoundLag sound_lag_;
  RateMeter bits_;

 private:
  const int id_;
  PictureLine pictures_;
  SoundLine sound_;
  RateMeter frames_;
  bool has_failed_ = false;
  bool has_sound_ = false;
};

/// For a source that has_address().
[[nodiscard]] std::unique_ptr<Input> open_camera_input(Surroundings& surroundings, const Source& source,
                                                       const InputTiming& timing);
/// With `only_sound`, the source names a sound file.
[[nodiscard]] std::unique_ptr<Input> open_file_input(Surroundings& surroundings, const Source& source,
                                                     const InputTiming& timing, bool only_sound = false);

}  // namespace seamline
