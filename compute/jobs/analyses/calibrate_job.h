// Calibrates a project from its footage.
#pragma once

#include <memory>

#include "compute/calibrate/calibration.h"
#include "compute/device/device.h"

namespace seamline {

struct CalibrateJob {
  CalibrationOptions options;
  /// The project times to look at. When empty, a few sharp frames are chosen from the whole timeline.
  std::vector<Rational> times;
};

/// Finds the enabled cameras' lenses and orientations. Cameras that are Provenance::guessed may be wrong in
/// all but their crops and sizes: a circular crop is taken for a fisheye's image circle, and the focal length
/// is only a hint. The same footage always gives the same result.
///
/// Throws CalibrationError if cameras cannot be placed, Error if the footage cannot be read, and Cancelled.
[[nodiscard]] Calibration calibrate(const std::shared_ptr<Device>& device, const Project& project,
                                    const CalibrateJob& job = {}, const Progress& progress = {});

/// Moves a point's second sighting by a few pixels, to where it best matches the first. Nothing if there is
/// no clear match nearby. It reads the two cameras' frames, so it belongs on a worker's thread.
[[nodiscard]] std::optional<ControlPoint> refine_control_point(const std::shared_ptr<Device>& device,
                                                               const Project& project,
                                                               const ControlPoint& point,
                                                               const Progress& progress = {});

}  // namespace seamline
