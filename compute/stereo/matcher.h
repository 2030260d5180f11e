#pragma once

#include "compute/core/project.h"
#include "compute/device/image.h"

namespace seamline {

inline constexpr int kMaxDisparities = 2048;

/// How many rows lower the right picture shows a point than the left does: constant + per_x x + per_y y.
struct RowError {
  double constant = 0, per_x = 0, per_y = 0;
  bool operator==(const RowError&) const = default;
};

/// For the left picture, in the device's memory.
struct Disparities {
  Image pixels;      ///< grayf32: left x minus right x, and infinity where invalid.
  Image confidence;  ///< gray8: (runner-up - best) / runner-up, before any threshold.

  [[nodiscard]] static std::array<ImageFormat, 2> formats(Size size) {
    return {{{size, PixelFormat::grayf32}, {size, PixelFormat::gray8, {.range = ColourRange::full}}}};
  }
};

/// Matches rectified pairs on a device, and keeps its working memory from one to the next. One thread at a
/// time.
class StereoMatcher {
 public:
  explicit StereoMatcher(std::shared_ptr<Device> device);
  StereoMatcher(const StereoMatcher&) = delete;
  StereoMatcher& operator=(const StereoMatcher&) = delete;
  ~StereoMatcher();

  /// The pictures are full-range gray8 or gray16 of one size, where the device's kernels can read them. Of
  /// the settings it takes the method, thresholds and filters. The work goes on queue(): wait on that before
  /// releasing the pictures or reading the result. Throws Error if the part of the range that can match has
  /// over kMaxDisparities values, or does not fit in memory.
  [[nodiscard]] Disparities match(const Image& left, const Image& right, DisparityRange range,
                                  const DepthSettings& settings, const RowError& row_error = {});
  /// Likewise, into images of the pictures' size, for a caller whose pairs differ in size.
  void match_into(const Disparities& result, const Image& left, const Image& right, DisparityRange range,
                  const DepthSettings& settings, const RowError& row_error = {});

  [[nodiscard]] Queue& queue();

 private:
  class Work;
  std::unique_ptr<Work> work_;
};

}  // namespace seamline
