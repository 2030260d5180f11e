// Depth's values in words, for the user's locale.
#pragma once

#include <QString>
#include <vector>

#include "app/preview/depth/depth_preview.h"

namespace seamline {

/// "2.35 m", or "41.2 relative".
[[nodiscard]] QString distance_text(double distance, DepthUnit unit);
[[nodiscard]] QString pixels_text(double pixels, int decimals);
[[nodiscard]] QString percent_text(double fraction);
/// "2.35 m  ·  41.3 px  ·  87% confident"
[[nodiscard]] QString sample_text(const DepthSample& sample, DepthUnit unit);

/// A map's scale of distance, or of disparity in pixels of the full size.
[[nodiscard]] DepthScale scale_of(const DepthMap& map, DepthQuantity quantity);
/// Round values that lie about evenly along a scale, from far to near. There are `count` at most.
[[nodiscard]] std::vector<double> round_values(const DepthScale& scale, int count);

}  // namespace seamline
