// Control points as the user works on them: one pair of cameras at a time.
#pragma once

#include <optional>
#include <vector>

#include "compute/core/project.h"
#include "kernels/camera.h"

namespace seamline {

/// What one camera sees of the rig's sphere, within its picture and its crop.
class CameraSight {
 public:
  CameraSight(const Project& project, int camera, Rational time);

  [[nodiscard]] std::optional<Vector> direction_of(Point pixel) const;
  [[nodiscard]] std::optional<Point> pixel_of(const Vector& direction) const;
  [[nodiscard]] bool holds(Point pixel) const;

 private:
  kernels::Camera<double> geometry_;
  Size size_;
  Crop crop_;
};

/// `camera` must be one of the point's two.
template <class AnyPoint>
[[nodiscard]] auto& pixel_in(AnyPoint& point, int camera) {
  return point.first.camera == camera ? point.first.pixel : point.second.pixel;
}

/// Indices into the project's points, in order.
[[nodiscard]] std::vector<int> points_between(const Project& project, int camera, int other);

/// Where `other` should show what is seen there, or nothing if it does not reach so far. The nearest point
/// that the two share corrects the guess, so it is useful before the cameras are calibrated too.
[[nodiscard]] std::optional<Point> predict_partner(const Project& project, Rational time,
                                                   const Sighting& seen, int other);

/// The point becomes the user's, so that no calibration replaces it.
void move_point(Project& project, int point, const Sighting& to);
void remove_points(Project& project, std::vector<int> points);

}  // namespace seamline
