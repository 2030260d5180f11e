// Stitches a live rig and sends it out. docs/live.md describes the timing and the outputs.
#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "compute/live/live_rig.h"
#include "compute/media/outlet/outlet_status.h"

namespace seamline {

struct OutputStatus : OutletStatus {
  /// The project's own value, by which to find its row. The Record button's has the path of its first file.
  Destination destination;
  bool from_record_button = false;
  Size size;
  std::string encoder;  ///< "libx264", once it is open.
};

struct ShowStatus {
  bool streaming = false, recording = false;  ///< As they were asked for.
  /// One for each that is running or closing. Once all have closed, they stay until the next start.
  std::vector<OutputStatus> outputs;
  std::filesystem::path cameras_folder;  ///< Where the cameras are being recorded, or last were.
  std::string error;                     ///< Why the last frame could not be stitched.

  // These count from when the first of the outputs started.
  Rational rate;
  double seconds = 0;
  std::int64_t frames = 0;
  std::int64_t dropped = 0;  ///< Frames that the machine was too slow to stitch or to encode.

  // These are over the last two seconds.
  bool too_slow = false;
  double frames_per_second = 0;  ///< Of new pictures.
  double stitch_seconds = 0;     ///< For a frame.
  double delay_seconds = 0;      ///< From a frame leaving the rig's buffer to its packet.
};

/// The callbacks come on the show's threads. They must be quick, and may call only status().
struct ShowOptions {
  /// A destination failed or came back, or the machine is too slow. No secrets.
  std::function<void(const std::string&)> on_note;
  /// An output's phase or error has changed. Poll status() for the figures.
  std::function<void()> on_change;
  /// A frame has been encoded: its number, and the rig's instant that it shows.
  std::function<void(std::int64_t frame, Rational instant)> on_packet;

  Codec codec = Codec::h264;  ///< Or HEVC, which RTMP cannot carry.
  bool sound = true;          ///< A track for it, which is silent while the rig has none.
  /// Streaming and recording stop by themselves once the outputs are this long.
  std::optional<Rational> duration_seconds;
  /// Lets the destinations that are files replace what is there. The Record button's never do.
  bool overwrite = false;
};

/// The size at which a show sends the project's output, or its virtual camera. It is even.
[[nodiscard]] Size live_size(const Project& project, bool reframed);
/// For a destination that names none.
[[nodiscard]] int usual_kilobits_per_second(Size size, Rational rate);

/// While any output runs, it stitches the rig's pictures at a steady rate with the newest snapshot, as the
/// project stands at time 0. Outputs that show the same view share its stitch, and those that also have the
/// same bit rate share an encoder. With no output it costs nothing.
///
/// Every call is for any thread, and only finish() and the destructor wait. No failure throws: it shows in
/// status(), and the output is tried again for ever.
class Show {
 public:
  /// The caller keeps `rig` following the same project as the show.
  explicit Show(std::shared_ptr<LiveRig> rig, ShowOptions options = {});
  Show(const Show&) = delete;
  Show& operator=(const Show&) = delete;
  /// As finish().
  ~Show();

  /// Call it first, and for every edit of a valid project. While streaming, destinations that were added,
  /// changed or removed start or stop, and the others are not disturbed.
  void follow(std::shared_ptr<const Project> project);

  /// Go live: sends to each of LiveSettings::destinations that is enabled.
  void set_streaming(bool on);
  /// Record: a new file, named by the date and time, in LiveSettings::recording_folder, which is made if need
  /// be and must not be empty. With LiveSettings::record_cameras, the cameras go into a folder beside it.
  void set_recording(bool on);

  [[nodiscard]] ShowStatus status() const;

  /// Stops both, and waits until the files are whole. A destination gets a second to take what is left.
  void finish();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace seamline
