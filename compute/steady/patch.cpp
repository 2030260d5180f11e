#include "compute/steady/patch.h"

#include <cmath>
#include <numeric>
#include <opencv2/imgproc.hpp>

namespace seamline::steady {
namespace {

/// Nearer to a pole than this sine, a square is no longer a parallelogram in the picture.
constexpr double kHighest = 0.92;

/// A place as a level of the picture shows it.
struct Footprint {
  Footprint(const Place& place, int level)
      : middle(pixel_of(place.middle) / std::exp2(level) + glm::dvec2(Pyramid::kMargin, 0)) {
    const double cosine = std::hypot(place.middle.x, place.middle.z);
    const glm::dvec3 east = glm::dvec3(place.middle.z, 0, -place.middle.x) / cosine;
    const glm::dvec3 south = cross(place.middle, east);
    const auto step = [&](const glm::dvec3& way) {
      return glm::vec2(dot(way, east) / cosine, dot(way, south));
    };
    steps = {step(place.across), step(cross(place.middle, place.across))};
  }

  /// False if the square leaves the picture.
  template <int kSide>
  bool sample(const cv::Mat& picture, std::array<float, std::size_t{kSide} * kSide>& values) const {
    constexpr float kHalf = (kSide - 1) / 2.0F;
    const glm::vec2 reach = (abs(steps[0]) + abs(steps[1])) * kHalf + 0.01F;
    const glm::vec2 low = middle - reach;
    const glm::vec2 high = middle + reach + 1.0F;
    if (!(low.x >= 0 && low.y >= 0 && high.x < static_cast<float>(picture.cols) &&
          high.y < static_cast<float>(picture.rows))) {
      return false;
    }
    const auto stride = static_cast<int>(picture.step[0]);
    const glm::vec2 corner = middle - (steps[0] + steps[1]) * kHalf;
    for (int y = 0; y < kSide; ++y) {
      glm::vec2 at = corner + steps[1] * static_cast<float>(y);
      for (int x = 0; x < kSide; ++x, at += steps[0]) {
        const glm::ivec2 whole(at);
        const glm::vec2 part = at - glm::vec2(whole);
        const std::uint8_t* pixel = picture.data + whole.y * stride + whole.x;
        const auto row = [&](int start) {
          return static_cast<float>(pixel[start]) +
                 part.x * static_cast<float>(pixel[start + 1] - pixel[start]);
        };
        values[y * kSide + x] = row(0) + part.y * (row(stride) - row(0));
      }
    }
    return true;
  }

  glm::vec2 middle;
  glm::mat2 steps{};  ///< From a patch's pixel to its neighbours across and down.
};

template <std::size_t kCount>
void centre(std::array<float, kCount>& values) {
  const float mean = std::reduce(values.begin(), values.end()) / kCount;
  for (float& value : values) value -= mean;
}

template <std::size_t kCount>
float product(const std::array<float, kCount>& a, const std::array<float, kCount>& b) {
  return std::transform_reduce(a.begin(), a.end(), b.begin(), 0.0F);
}

}  // namespace

glm::dvec2 pixel_of(const glm::dvec3& direction) {
  return glm::dvec2(std::atan2(direction.x, direction.z), std::asin(std::clamp(direction.y, -1.0, 1.0))) /
             kPixelRadians +
         glm::dvec2(kTrackedSize.width - 1, kTrackedSize.height - 1) / 2.0;
}

void Pyramid::fill(const ImageView& grey) {
  const cv::Mat picture(kTrackedSize.height, kTrackedSize.width, CV_8U, grey.row(0, 0),
                        grey.row(0, 1) - grey.row(0, 0));
  cv::GaussianBlur(picture, plain_[0], {3, 3}, 0);
  for (int level = 0; level < kLevels; ++level) {
    if (level > 0) cv::pyrDown(plain_.at(level - 1), plain_.at(level));
    cv::copyMakeBorder(plain_.at(level), wrapped_.at(level), 0, 0, kMargin, kMargin, cv::BORDER_WRAP);
  }
}

std::optional<Patch> Patch::cut(const Pyramid& picture, int level, const Place& place) {
  constexpr int kWide = kPatchSide + 2;
  constexpr float kLeastDetail = 0.3F;
  std::array<float, std::size_t{kWide} * kWide> wide{};
  if (std::abs(place.middle.y) > kHighest ||
      !Footprint(place, level).sample<kWide>(picture.level(level), wide))
    return std::nullopt;
  Patch patch;
  patch.level_ = level;
  for (int y = 0, i = 0; y < kPatchSide; ++y) {
    for (int x = 0; x < kPatchSide; ++x, ++i) {
      const float* at = &wide[(y + 1) * kWide + x + 1];
      patch.values_[i] = at[0];
      patch.slopes_x_[i] = (at[1] - at[-1]) / 2;
      patch.slopes_y_[i] = (at[kWide] - at[-kWide]) / 2;
    }
  }
  for (Values* values : {&patch.values_, &patch.slopes_x_, &patch.slopes_y_}) centre(*values);
  const float xx = product(patch.slopes_x_, patch.slopes_x_);
  const float xy = product(patch.slopes_x_, patch.slopes_y_);
  const float yy = product(patch.slopes_y_, patch.slopes_y_);
  patch.detail_ = (xx + yy - std::hypot(xx - yy, 2 * xy)) / (2 * kPatchSide * kPatchSide);
  if (patch.detail_ < kLeastDetail) return std::nullopt;
  patch.softness_ = inverse(glm::mat2(xx, xy, xy, yy));
  patch.energy_ = product(patch.values_, patch.values_);
  return patch;
}

std::optional<Patch::Match> Patch::find(const Pyramid& picture, const Place& guess) const {
  constexpr int kMostSteps = 8;
  constexpr float kFarthest = 4;
  if (std::abs(guess.middle.y) > kHighest) return std::nullopt;
  const float close_enough = level_ == 0 ? 0.02F : 0.15F;
  Footprint footprint(guess, level_);
  glm::vec2 shift(0);
  for (int i = 0; i < kMostSteps && length(shift) < kFarthest; ++i) {
    Values seen;
    if (!footprint.sample<kPatchSide>(picture.level(level_), seen)) break;
    centre(seen);
    const float energy = product(seen, seen);
    if (!(4 * energy > energy_ && energy < 4 * energy_)) break;
    const float gain = std::sqrt(energy_ / energy);
    for (std::size_t k = 0; k < seen.size(); ++k) seen[k] = values_[k] - gain * seen[k];
    const glm::vec2 step = softness_ * glm::vec2(product(seen, slopes_x_), product(seen, slopes_y_));
    shift += step;
    footprint.middle += footprint.steps * step;
    if (length(step) > close_enough) continue;

    const glm::dvec2 radians = glm::dvec2(shift) * (kPixelRadians * std::exp2(level_));
    const glm::dvec3 middle =
        normalize(guess.middle + guess.across * radians.x + cross(guess.middle, guess.across) * radians.y);
    return Match{{middle, normalize(guess.across - middle * dot(guess.across, middle))},
                 std::sqrt(product(seen, seen) / energy_)};
  }
  return std::nullopt;
}

}  // namespace seamline::steady
