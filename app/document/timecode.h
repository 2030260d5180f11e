// Non-drop timecode, which counts a second as the nearest whole number of frames.
#pragma once

#include <QString>
#include <optional>

#include "compute/core/rational.h"

namespace seamline {

/// "00:01:05:12"
[[nodiscard]] QString timecode(std::int64_t frame, Rational rate);
/// Fields fill from the right, so "5:12" is five seconds and twelve frames, and "137" is frame 137.
[[nodiscard]] std::optional<std::int64_t> parse_timecode(const QString& text, Rational rate);
[[nodiscard]] std::int64_t frames_per_timecode_second(Rational rate);

/// "29.97", "30"
[[nodiscard]] QString rate_text(Rational rate);
/// "8 s", "2 min 05 s", "1 h 20 min"
[[nodiscard]] QString duration_text(double seconds);

}  // namespace seamline
