#pragma once

#include <span>

#include "compute/core/project.h"
#include "compute/device/image.h"
#include "compute/media/outlet/outlet.h"

namespace seamline {

struct LiveEncoderOptions {
  Size size;
  Rational rate;
  Codec codec = Codec::h264;
  int kilobits_per_second = 0;
  bool try_gpu = false;
  int sample_rate = 0, channels = 0;
  /// These come on the encoder's thread. The first asks for the sound from so many seconds after frame 0.
  std::function<void(Rational seconds, std::span<float>)> read_sound;
  std::function<void(std::int64_t frame)> on_new_picture;
};

/// Encodes a show's pictures and sound with little delay, on a thread of its own, for any number of outlets.
/// When it falls behind it leaves gaps between the pictures, but none in the sound. Every call is for any
/// thread, and none waits or throws: the outlets report its failures.
class LiveEncoder {
 public:
  explicit LiveEncoder(LiveEncoderOptions options);
  LiveEncoder(const LiveEncoder&) = delete;
  LiveEncoder& operator=(const LiveEncoder&) = delete;
  /// Closes it, and waits until closed().
  ~LiveEncoder();

  /// What push() takes, in the host's memory.
  [[nodiscard]] static ImageFormat format_for(Size size);

  /// It is served until it closes.
  void add(const std::shared_ptr<Outlet>& outlet);

  [[nodiscard]] bool opening() const;
  /// For good. Its outlets have been told why.
  [[nodiscard]] bool failed() const;
  /// False if a picture would only be dropped, so that it need not be made.
  [[nodiscard]] bool wants_picture() const;
  /// Frames' numbers rise. The same image again holds the picture for a frame that could not be made.
  void push(std::int64_t frame, const Image& image);

  /// It encodes what it still has, and then closes its outlets.
  void close();
  [[nodiscard]] bool closed() const;

  /// "libx264"; empty until it is open.
  [[nodiscard]] std::string name() const;
  /// Frames since its first that have no picture of their own.
  [[nodiscard]] std::int64_t dropped() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace seamline
