// Which camera shows where, answered on the host by the rule that the stitch uses.
#pragma once

#include <optional>

#include "compute/core/project.h"

namespace seamline {

struct CameraPixel {
  int camera = 0;
  Point pixel;
};

/// The enabled camera with the most weight in a unit `direction` of the rig's frame.
[[nodiscard]] std::optional<CameraPixel> camera_at(const Project& project, Rational time,
                                                   const Vector& direction);

}  // namespace seamline
