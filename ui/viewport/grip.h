#pragma once

#include <Qt>
#include <functional>

#include "ui/viewport/stage.h"

namespace seamline {

/// A part of a camera that a drag takes hold of.
struct Grip {
  int camera = 0;
  Qt::CursorShape cursor = Qt::SizeAllCursor;
  QString name;  ///< Of the undo step.
  /// Puts that part at a point. The outcome depends on the camera as it was gripped, not on the way there.
  std::function<void(Camera&, const Stage&, glm::dvec2 point)> move;
};

/// In a stitched view: the picture under the point, which follows the cursor. With `rolls` it only turns
/// about the camera's axis.
[[nodiscard]] std::optional<Grip> grip_camera(const Stage& stage, glm::dvec2 point, int selected, bool rolls);

/// In the source view: a crop's rim, which resizes it, or its inside, which moves it.
[[nodiscard]] std::optional<Grip> grip_crop(const Stage& stage, glm::dvec2 point, int selected);

}  // namespace seamline
