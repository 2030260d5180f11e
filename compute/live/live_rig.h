// A project's sources as they happen. docs/live-inputs.md describes the timing and the healing.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <stop_token>
#include <vector>

#include "compute/live/input_state.h"
#include "compute/live/sound_line.h"

namespace seamline {

/// The rig at one instant. Both lists have an entry for each source of the project that was last followed.
struct LiveFrame {
  Rational time;
  /// As Stitcher takes them. A silent camera keeps its last picture, and one that has never given any has an
  /// empty one. The size may differ from the camera's, and change.
  std::vector<Image> pictures;
  /// For Stitcher::set_health(): 1 for a live camera and 0 for a silent one, with fades between.
  std::vector<float> health;
};

/// The callbacks come on the rig's threads, and must not wait for a thread that calls the rig.
struct LiveRigOptions {
  std::function<void(const std::string&)> on_note;  ///< A camera went silent or came back. No secrets.
  std::function<void()> on_change;                  ///< A phase, an error, `info` or `decoder` has changed.
};

/// Connects to each source once, decodes it once, and lines all of them up on one steady clock, for any
/// number of readers. Sources that are files play along in a loop. A source that fails is tried again for
/// ever, and nothing that it does makes a call here throw or wait. Every call is for any thread.
class LiveRig {
 public:
  explicit LiveRig(std::shared_ptr<Device> device, LiveRigOptions options = {});
  LiveRig(const LiveRig&) = delete;
  LiveRig& operator=(const LiveRig&) = delete;
  /// Hangs up within a few tenths of a second, and finishes the cameras' recordings.
  ~LiveRig();

  /// Takes a snapshot and returns at once. This is what opens addresses and devices, so the first call needs
  /// the user's word. Call it for every edit: a source keeps its connection if it has only moved in the list,
  /// or differs in delay or colour.
  void follow(const Project& project);

  [[nodiscard]] const std::shared_ptr<Device>& device() const;

  /// The instant that is due to be shown, in seconds since the rig was made. It runs steadily whatever the
  /// cameras or the project do: the buffer and the delays lie between a picture's arrival and its instant.
  [[nodiscard]] Rational now() const;
  /// Sleeps until now() reaches `time`. False on a stop.
  bool wait_until(Rational time, const std::stop_token& stop) const;
  /// Until every source that an enabled camera uses shows a picture or has failed once, but no longer than
  /// `seconds`. True if all show one. Throws Cancelled on a stop.
  bool wait_for_pictures(double seconds, const std::stop_token& stop = {}) const;
  /// The output's rate, or else that of the first enabled camera whose rate is known, or else 30.
  [[nodiscard]] Rational rate() const;

  /// Each source's picture nearest to an instant, without waiting. The instant is now() or shortly before:
  /// pictures are kept for a quarter of a second, and an earlier one gets the oldest.
  [[nodiscard]] LiveFrame read(Rational time) const;
  /// The same without allocating.
  void read(Rational time, LiveFrame& frame) const;

  /// Fills `samples` with the project's choice of sound from `time` on, in step with the pictures and with
  /// the sound's delay: interleaved, at kLiveSampleRate in kLiveChannels, and silent where there is none.
  /// Consecutive reads join without a click. Sound is kept for three seconds, and is there up to now() and
  /// for as far beyond as the buffer has it.
  void read_sound(Rational time, std::span<float> samples) const;
  /// The same for one source's own sound, in step with its pictures.
  void read_sound_of(int source, Rational time, std::span<float> samples) const;
  /// The source that read_sound() plays, unless that is a sound file or nothing. The automatic choice is the
  /// first live camera that has any sound.
  [[nodiscard]] std::optional<int> sound_source() const;
  /// Whether the project's choice has given any sound so far.
  [[nodiscard]] bool has_sound() const;
  /// Of read_sound() over the last tenth of a second, left and right; 1 is full scale.
  [[nodiscard]] std::array<float, 2> peaks() const;

  /// One for each source.
  [[nodiscard]] std::vector<InputState> states() const;

  /// Starts to record each camera's own packets into `folder`, which is made and must not hold a recording,
  /// with cameras.seamline to stitch them. Throws Error if it cannot be written. A later failure is a note.
  void record_cameras(const std::filesystem::path& folder);
  /// Finishes the files, which waits for the disk. Returns the project; empty if nothing was recorded.
  std::filesystem::path stop_recording_cameras();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace seamline
