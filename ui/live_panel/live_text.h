// The studio's words and colours for live inputs and outputs. None of them holds a secret.
#pragma once

#include <QColor>
#include <QString>

namespace seamline {

class Document;
struct OutletStatus;
struct Source;

enum class InputCondition {
  waiting,  ///< For the user to connect.
  locked,   ///< Its password is missing.
  connecting,
  unreachable,  ///< It has never given a picture, and is being tried again.
  live,
  silent,
};

[[nodiscard]] InputCondition condition_of(const Document& document, int source);
[[nodiscard]] QString condition_text(InputCondition condition);
[[nodiscard]] QColor condition_colour(InputCondition condition);
/// All that is known of a running source, for a tooltip.
[[nodiscard]] QString input_details(const Document& document, int source);

[[nodiscard]] QString input_name(const Source& source);
/// "Camera 2", or "Cameras 0, 1" for a source with two lenses.
[[nodiscard]] QString cameras_of(const Document& document, const std::vector<int>& sources);

/// "Sending · 6.1 Mbit/s"
[[nodiscard]] QString outlet_text(const OutletStatus& status);
[[nodiscard]] QColor outlet_colour(const OutletStatus& status);

/// "6.1", in Mbit/s.
[[nodiscard]] QString megabits_text(double kilobits);
/// "01:02:03"
[[nodiscard]] QString clock_text(double seconds);
[[nodiscard]] QString bytes_text(std::int64_t bytes);

}  // namespace seamline
