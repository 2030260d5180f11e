#include "compute/stereo/pair_overlap.h"

#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

#include "compute/core/geometry.h"
#include "compute/stitch/regions.h"

namespace seamline::stereo {
namespace {

using kernels::kPi;

/// Nearer to the baseline than this, there is next to no parallax.
constexpr double kMostAlong = glm::radians(80.0);
/// The view is made wide enough to hold both pictures of a point with this much parallax.
constexpr double kMostParallax = glm::radians(30.0);
constexpr int kSteps = 144;

class Sight {
 public:
  explicit Sight(const Camera& camera)
      : camera_(camera),
        geometry_(camera_geometry<float>(Project{.cameras = {camera}}, 0, 0)),
        region_(regions_.add(camera)) {
    for (const BitmapMask& mask : camera.bitmaps) {
      if (mask.role == MaskRole::exclude) hidden_.emplace_back(mask.raster.size(), mask.raster.values());
    }
  }

  [[nodiscard]] double widest() const { return widest_angle(camera_, region_); }

  [[nodiscard]] bool sees(const glm::vec3& direction) const {
    kernels::Vec2<float> pixel;
    const kernels::Masks masks{regions_.polygons.data(), regions_.points.data()};
    if (!project(geometry_, {direction.x, direction.y, direction.z}, pixel) ||
        !(standing(region_, masks, pixel.x, pixel.y).score > 0))
      return false;
    return std::ranges::none_of(hidden_, [&](const auto& mask) {
      const auto& [size, values] = mask;
      const auto x =
          std::clamp<std::int64_t>(std::lround(pixel.x) * size.width / camera_.size.width, 0, size.width - 1);
      const auto y = std::clamp<std::int64_t>(std::lround(pixel.y) * size.height / camera_.size.height, 0,
                                              size.height - 1);
      return values[y * size.width + x] == 255;
    });
  }

 private:
  const Camera& camera_;
  kernels::Camera<float> geometry_;
  Regions regions_;
  kernels::Region region_;
  std::vector<std::pair<Size, std::vector<std::uint8_t>>> hidden_;
};

/// The angles, in one plane through the baseline, at which one camera may see what the other does.
Interval shared_part(const std::array<Sight, 2>& sights, const glm::dmat3& frame, double about,
                     Interval window) {
  const double step = window.length() / kSteps;
  Interval shared;
  double first_right = HUGE_VAL;
  std::vector<double> rights;
  for (int i = 0; i <= kSteps; ++i) {
    const double along = window.low + i * step;
    const glm::vec3 direction = frame * ray_of(along, about);
    if (sights[1].sees(direction)) rights.push_back(along);
    if (!sights[0].sees(direction)) continue;
    // The right camera sees a point further left, the nearer it is.
    const auto partner = std::ranges::lower_bound(rights, along - kMostParallax);
    if (partner == rights.end()) continue;
    first_right = std::min(first_right, *partner);
    shared = {std::max(first_right - step, window.low), std::min(along + step, window.high)};
  }
  return shared;
}

}  // namespace

glm::dvec3 ray_of(double along, double about) {
  return {std::sin(along), std::cos(along) * std::sin(about), std::cos(along) * std::cos(about)};
}

std::optional<Overlap> overlap_of(const std::array<Camera, 2>& cameras, const glm::dmat3& frame) {
  const std::array sights{Sight(cameras[0]), Sight(cameras[1])};
  double reach = 0;
  for (int side = 0; side < 2; ++side) {
    const double ahead = glm::dot(rotation_of(cameras.at(side).orientation, 0)[2], frame[2]);
    reach = std::max(reach, std::acos(std::clamp(ahead, -1.0, 1.0)) + sights.at(side).widest());
  }
  const Interval window{-std::min(reach, kMostAlong), std::min(reach, kMostAlong)};
  const double most_about = reach < kPi / 2 ? reach : kPi;
  const double step = 2 * most_about / kSteps;

  Overlap overlap;
  for (int row = 0; row < kSteps; ++row) {
    const double about = (row + 0.5) * step - most_about;
    if (const Interval along = shared_part(sights, frame, about, window); !along.empty())
      overlap.rows.emplace_back(about, along);
  }
  if (overlap.rows.empty()) return std::nullopt;

  // The rows run round from the end of the widest gap to its start.
  overlap.about = {overlap.rows.front().first, overlap.rows.back().first};
  for (std::size_t i = 1; i < overlap.rows.size(); ++i) {
    const Interval other{overlap.rows[i].first, overlap.rows[i - 1].first + 2 * kPi};
    if (other.length() < overlap.about.length() - step / 2) overlap.about = other;
  }
  const double pad = std::min(step, kPi - overlap.about.length() / 2);
  overlap.about = {overlap.about.low - pad, overlap.about.high + pad};
  return overlap;
}

}  // namespace seamline::stereo
