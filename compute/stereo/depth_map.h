// What is known of one frame's depth.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compute/stereo/matcher.h"
#include "kernels/depth/view.h"

namespace seamline {

enum class DepthUnit {
  metres,
  relative,  ///< The cameras' places are not known. 1 is a pair's baseline, or a rig's radius.
};

enum class DepthQuantity { disparity, distance };

/// The values at the two ends of the colour map, which is even in disparity or in inverse distance.
struct DepthScale {
  DepthQuantity quantity = DepthQuantity::disparity;
  float farthest = 0, nearest = 1;
  bool operator==(const DepthScale&) const = default;

  /// 0 for the farthest and 1 for the nearest. It is not clamped.
  [[nodiscard]] float place_of(float value) const {
    return (even(value) - even(farthest)) / (even(nearest) - even(farthest));
  }
  /// The inverse, for a legend.
  [[nodiscard]] float value_at(float place) const {
    return even(even(farthest) + place * (even(nearest) - even(farthest)));
  }

 private:
  [[nodiscard]] float even(float value) const {
    return quantity == DepthQuantity::distance ? 1 / value : value;
  }
};

enum class DepthTrouble {
  blank,        ///< A picture has no detail.
  no_match,     ///< The pictures have nothing in common.
  swapped,      ///< Left and right seem to be exchanged.
  short_range,  ///< Some of the scene lies outside the range that was given.
  row_error,    ///< Rows differ by more than can be corrected.
  reordered,    ///< The pair's second camera is on the left, and is taken as the left.
};

struct DepthHint {
  DepthTrouble trouble{};
  std::string text;  ///< One line for the user, with the cure. It names no option and no control.
  std::optional<DisparityRange> range;  ///< For swapped and short_range: one that holds the scene.
};

/// How far a pair's rows are from agreeing.
struct RowReport {
  double measured_pixels = 0;   ///< The median, in the rectified pictures.
  double remaining_pixels = 0;  ///< Likewise, after `correction`.
  RowError correction;          ///< What the matcher allowed for.
};

/// The images are complete, of one size, and in the device's memory. A value that is infinite is invalid.
struct DepthMap {
  /// rgba, if pictures were asked for: the rectified pair, or the stitched panorama and nothing. What the
  /// cameras do not see is transparent.
  Image left, right;
  Image disparity;   ///< grayf32 pixels, left x minus right x. Empty for a rig.
  Image distance;    ///< grayf32, in `unit`. `view` says from where, and turns it into points.
  Image confidence;  ///< gray8: (runner-up - best) / runner-up, before any threshold.

  kernels::DepthView view;
  DepthUnit unit = DepthUnit::relative;
  /// They span the scene, and hold still from frame to frame.
  DepthScale disparity_scale, distance_scale{DepthQuantity::distance, 10, 1};
  double valid_fraction = 0;  ///< Of all pixels.
  std::vector<DepthHint> hints;

  std::optional<CameraPair> pair;  ///< Left and right. Absent for a rig.
  /// The map's pixels for each of the full size's. Disparities, their scale and `view` are in the map's
  /// pixels. Ranges and row errors are in those of the full size, as the settings are.
  double scale = 1;
  DisparityRange range;           ///< That a pair was searched over.
  double nearest = 0;             ///< The least distance at which a rig was searched.
  std::optional<RowReport> rows;  ///< Absent for a rig, and where too little matches.

  [[nodiscard]] Size size() const { return distance.size(); }
};

}  // namespace seamline
