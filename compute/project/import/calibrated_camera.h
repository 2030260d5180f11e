// From other programs' ways of stating a lens and a pose to a Camera.
#pragma once

#include <functional>
#include <glm/mat4x4.hpp>
#include <span>

#include "compute/project/import/draft.h"

namespace seamline {

/// A camera matrix as in OpenCV, whose pixel centres are whole numbers as ours are.
struct CameraMatrix {
  double fx = 0, fy = 0, cx = 0, cy = 0, skew = 0;
};

[[nodiscard]] Camera calibrated_camera(Size size, LensModel model, const CameraMatrix& matrix);
/// In OpenCV's order: k1, k2, p1, p2 and then, if there are more, k3 to k6 and terms that are omitted.
void set_opencv_distortion(Lens& lens, std::span<const double> terms, Draft& draft);

/// A lens's distance from the centre, in focal lengths, for an angle off the axis.
using LensCurve = std::function<double(double angle)>;

/// How another program means the values in a camera's lens.
struct ForeignLens {
  double unit_pixels = 1;      ///< The radius that the polynomial a, b, c leaves in place.
  bool before_aspect = false;  ///< The polynomial comes before the vertical stretch.
  LensCurve curve;             ///< In place of the model's own, if not empty.
};

/// Restates the lens of the draft's next camera in our terms. That is exact where our models allow; otherwise
/// it is fitted within the camera's crop, and the error is noted.
void convert_lens(Camera& camera, const ForeignLens& foreign, Draft& draft);

[[nodiscard]] LensCurve extended_unified_curve(double alpha, double beta);
[[nodiscard]] LensCurve field_of_view_curve(double w);

/// Adds a camera of a calibration, whose lens follows `curve` if there is one. In a rig, a `camN/mask.png`
/// beside the file, white where the picture is good, becomes its mask. Without one, a lens that sees behind
/// itself is given a likely image circle.
void add_calibrated(Camera camera, const LensCurve& curve, Draft& draft);

/// To within the rounding of a file's numbers.
[[nodiscard]] bool is_rotation(const glm::dmat3& matrix);

/// From poses in any common frame. The rig's front is the first camera's, and its middle the mean position.
void set_poses(std::vector<Camera>& cameras, std::span<const glm::dmat4> frame_from_camera);

}  // namespace seamline
