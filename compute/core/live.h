// The values of a live show. No address here holds a password or a stream key: those stay in the user's own
// file, under `secrets_id` and the address, so that a project can be sent to anyone.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "compute/core/image.h"
#include "compute/core/rational.h"

namespace seamline {

enum class LiveKind {
  stream,  ///< A network address.
  device,  ///< A V4L2 camera.
  pipe,    ///< Raw frames from a named pipe, or from standard input if the address is "-".
  file,    ///< The source's files, played at their own rate and looped.
};

/// A device's size and rate, and a pipe's format, are in the source's FormatOverride.
struct LiveInput {
  LiveKind kind = LiveKind::stream;
  std::string secrets_id;
  std::string capture_format;  ///< A device's four-character code. When empty, the best that it has.
  bool udp = false;            ///< For RTSP, which otherwise uses TCP, because loss smears the picture.
  bool operator==(const LiveInput&) const = default;
};

struct Destination {
  std::string address;  ///< A network address, or the absolute path of a playlist or recording.
  std::string secrets_id;
  bool enabled = true;
  bool reframed = false;                   ///< Shows the virtual camera and not the output.
  std::optional<int> kilobits_per_second;  ///< When absent, what suits the size and rate.
  bool operator==(const Destination&) const = default;
};

struct LiveSettings {
  double buffer_seconds = 0.2;  ///< The jitter that the cameras may have.
  Rational sound_delay_seconds;
  std::optional<Size> size;  ///< Of the output when live. When absent, the output's own.
  std::vector<Destination> destinations;
  std::filesystem::path recording_folder;  ///< Absolute.
  bool record_reframed = false;
  bool record_cameras = false;  ///< Each untouched, with a project.
  bool operator==(const LiveSettings&) const = default;
};

}  // namespace seamline
