#pragma once

#include <QObject>
#include <QThread>
#include <functional>
#include <memory>
#include <span>

#include "app/preview/transport.h"
#include "compute/media/read/sound_reader.h"

namespace seamline {

class LiveRig;

/// A source's sound, kept in step with a transport.
class SoundFollower {
 public:
  SoundFollower(const Source& source, int sample_rate, int channels);

  /// Fills `samples` with what should be heard from `instant` on. It goes on without a break unless it has
  /// drifted noticeably, as it does when the transport loops or jumps.
  void fill(const Transport& transport, Transport::Clock::time_point instant, std::span<float> samples);

 private:
  SoundReader reader_;
  Rational offset_seconds_;
  std::optional<double> next_seconds_;
};

/// Reads a live rig's sound for a loudspeaker, whose clock is not the rig's.
class SoundMonitor {
 public:
  /// As SoundFollower::fill(), for what should be heard from the rig's instant `due` on.
  void fill(const LiveRig& rig, Rational due, std::span<float> samples);

 private:
  std::optional<Rational> next_;
};

/// Plays a project's sound on the default output, or nothing where there is none. All the work, finding the
/// output included, is on a thread that starts with the first sound. GUI thread only.
class SoundPlayer {
 public:
  /// `on_note` is called on that thread, once for a sound that cannot be read.
  explicit SoundPlayer(std::function<void(const std::string&)> on_note);
  SoundPlayer(const SoundPlayer&) = delete;
  SoundPlayer& operator=(const SoundPlayer&) = delete;
  ~SoundPlayer();

  /// Silent without a project, or unless the speed is 1.
  void follow(const std::shared_ptr<const Project>& project, const Transport& transport);
  /// Plays a live rig's sound in its place. Silent without one.
  void monitor(const std::shared_ptr<const LiveRig>& rig, double buffer_seconds);

 private:
  class Speaker;
  /// Null until the first sound.
  Speaker* speaker(bool audible);

  std::function<void(const std::string&)> on_note_;
  QThread thread_;
  Speaker* speaker_ = nullptr;  ///< Lives on the thread, which deletes it.
};

}  // namespace seamline
