#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>

#include "compute/media/read/source_reader.h"

namespace seamline {

enum class InputPhase {
  connecting,  ///< It has given no picture yet. `error` says why, after the first attempt.
  live,
  silent,  ///< It has stopped giving pictures, and is being reconnected.
};

/// One source of a LiveRig. No text here holds a secret.
struct InputState {
  InputPhase phase = InputPhase::connecting;
  std::string name;                ///< As name_of_input().
  std::optional<SourceInfo> info;  ///< Of its last picture. A stream's duration is 0.
  DecoderInfo decoder;
  std::string error;            ///< Why it is not live.
  bool needs_password = false;  ///< That is the reason: it is missing or wrong.

  double frames_per_second = 0;    ///< As decoded over the last two seconds.
  double kilobits_per_second = 0;  ///< As received, likewise.
  /// How long a picture waits between arriving and showing: the buffer and the camera's delay, less what the
  /// network has used up. Below 0, pictures come late and the buffer is too small.
  double delay_seconds = 0;
  double drift_ppm = 0;      ///< How much faster than ours the camera's clock runs.
  std::int64_t dropped = 0;  ///< Pictures that were lost, damaged, or skipped to catch up.
  std::int64_t late = 0;     ///< Pictures that were ready only after their time.
  int reconnections = 0;
  std::array<float, 2> peaks{};  ///< Of its own sound over the last tenth of a second; 1 is full scale.
};

}  // namespace seamline
