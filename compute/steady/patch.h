// Square patches of the sphere, cut from an equirectangular picture and found again in another.
#pragma once

#include <array>
#include <glm/glm.hpp>
#include <opencv2/core.hpp>
#include <optional>

#include "compute/steady/sphere_tracker.h"

namespace seamline::steady {

inline constexpr int kLevels = 4;
inline constexpr int kPatchSide = 8;
inline constexpr double kPixelRadians = 2 * 3.141592653589793 / kTrackedSize.width;

/// The pixel of the whole picture that shows a unit direction.
[[nodiscard]] glm::dvec2 pixel_of(const glm::dvec3& direction);

/// A picture and its halvings, with margins that wrap.
class Pyramid {
 public:
  static constexpr int kMargin = 32;

  void fill(const ImageView& grey);
  [[nodiscard]] const cv::Mat& level(int level) const { return wrapped_.at(level); }

 private:
  std::array<cv::Mat, kLevels> plain_, wrapped_;
};

/// Where a patch lies: its middle, and the way that its rows run. Unit vectors at right angles.
struct Place {
  glm::dvec3 middle, across;

  [[nodiscard]] Place turned(const glm::dmat3& turn) const { return {turn * middle, turn * across}; }
};

/// One level's pixels about a place, whose steps are equal angles wherever on the sphere it moves.
class Patch {
 public:
  /// Nothing too near a pole, or where there is no detail both ways.
  [[nodiscard]] static std::optional<Patch> cut(const Pyramid& picture, int level, const Place& place);

  struct Match {
    Place place;
    float unlikeness;  ///< The difference that is left, over the patch's contrast.
  };
  /// Searches within about two of the level's pixels. A change of brightness does not matter.
  [[nodiscard]] std::optional<Match> find(const Pyramid& picture, const Place& guess) const;

  /// The mean squared slope, in codes per pixel, the way that it is least.
  [[nodiscard]] float detail() const { return detail_; }

 private:
  using Values = std::array<float, std::size_t{kPatchSide} * kPatchSide>;

  int level_ = 0;
  Values values_{}, slopes_x_{}, slopes_y_{};  ///< Each has a mean of zero.
  glm::mat2 softness_{};                       ///< The inverse of the slopes' products.
  float energy_ = 0;
  float detail_ = 0;
};

}  // namespace seamline::steady
