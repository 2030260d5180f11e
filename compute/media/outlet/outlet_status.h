#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace seamline {

enum class OutletKind {
  rtmp,  ///< And RTMPS.
  srt,
  hls,        ///< A playlist and its segments, in a folder.
  recording,  ///< .mp4, .mov, .mkv or .ts
};

/// From the address or the file's name alone. Throws Error, listing what is possible, if it is none of them.
[[nodiscard]] OutletKind outlet_kind(std::string_view address);

enum class OutletPhase {
  connecting,  ///< The first attempt, or waiting for a caller.
  sending,
  retrying,  ///< `error` says why. It goes on for ever.
  closing,   ///< It has been stopped, and is writing what it still had.
  closed,
};

/// "sending"
[[nodiscard]] std::string_view name_of(OutletPhase phase);

/// No text here holds a secret.
struct OutletStatus {
  OutletPhase phase = OutletPhase::connecting;
  std::string error;           ///< The last failure, as one line. Empty once it sends again.
  std::filesystem::path file;  ///< A recording's, which is numbered if its own name was taken.

  double seconds = 0;              ///< Of the show while it was connected.
  double kilobits_per_second = 0;  ///< Over the last two seconds.
  double backlog_seconds = 0;      ///< Of picture that waits to be sent.
  std::int64_t bytes = 0;
  std::int64_t frames = 0;
  std::int64_t dropped = 0;  ///< Frames that it missed by being slow or away.
  int reconnections = 0;
};

}  // namespace seamline
