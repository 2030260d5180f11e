// The views in which two cameras see each point of the scene on the same row.
#pragma once

#include <array>
#include <optional>

#include "compute/core/project.h"
#include "kernels/depth/view.h"

namespace seamline {

struct Rectification {
  CameraPair pair;  ///< Left and right: exchanged, if the order asked for would put the views upside down.
  Size size;
  kernels::DepthView view;
  kernels::Mat3<float> view_from_rig;
  std::array<Vector, 2> positions;  ///< In the rig's frame, and the unit of `view.baseline`.
  bool in_metres = false;           ///< Otherwise the positions are assumed.
  std::array<Camera, 2> cameras;    ///< As they are warped, in the rig's frame.
  /// If the pictures need no warp: the corner of each view in its camera's picture.
  std::optional<std::array<Point, 2>> corners;
  bool operator==(const Rectification&) const = default;
};

/// What the two cameras both see, or nothing if they do not overlap or sit at one place. Ordinary lenses get
/// a pinhole view. Fisheyes, and all lenses if `pixels_per_radian` is given, get equal angles, which can hold
/// a whole ring about the baseline. It takes some milliseconds.
[[nodiscard]] std::optional<Rectification> rectification_of(const Project& project, CameraPair pair,
                                                            Rational time,
                                                            std::optional<double> pixels_per_radian = {});

/// The part of a camera's picture that a rectangular crop keeps, in whole pixels.
struct PictureWindow {
  Point corner;
  Size size;
};
[[nodiscard]] PictureWindow window_of(const Camera& camera);

/// For pictures that are rectified already: each camera's rectangular crop, or its whole picture. Throws
/// Error if the two differ in size.
[[nodiscard]] Rectification as_they_are(const Project& project, CameraPair pair);

/// The same views with `factor` times as many pixels each way.
[[nodiscard]] Rectification scaled(Rectification rectification, double factor);

}  // namespace seamline
