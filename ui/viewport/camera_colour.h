#pragma once

#include <QColor>

namespace seamline {

/// The colour that stands for a camera everywhere. Steps of the golden angle keep neighbours apart.
[[nodiscard]] inline QColor camera_colour(int camera) {
  return QColor::fromHsv((200 + camera * 137) % 360, 150, 250);
}

}  // namespace seamline
