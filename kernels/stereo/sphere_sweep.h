// From the disparities of a rig's pairs to the distance from its centre. Each direction sweeps spheres, from
// the nearest out, until one reaches the surface that a pair has measured there.
#pragma once

#include "kernels/depth/probe.h"
#include "kernels/depth/view.h"
#include "kernels/projection.h"
#include "kernels/stereo/judge.h"

namespace seamline::kernels {

/// A pair's result, in equal angles.
struct SweptPair {
  DepthView view;
  Mat3<float> view_from_rig;
  Vec3<float> left;  ///< The left camera's place, along the view's axes.
  int width = 0, height = 0;
  /// A direction can fall in the view only if its x lies between these, and its z is at least this share of
  /// what is left.
  float least_x = 0, most_x = 0, least_ahead = 0;
  Grid2<const float> disparities;
  Grid2<const std::uint8_t> confidences;
  AnyGrey right;  ///< 0 where that camera sees nothing.
};

struct SweepSpheres : RowKernel {
  View<float> view;
  const SweptPair* pairs = nullptr;
  int pair_count = 0;
  /// Closeness is one over the distance.
  float most_closeness = 0, least_closeness = 0;
  Grid2<float> distances;
  Grid2<std::uint8_t> confidences;

  SEAMLINE_INLINE void operator()(int x, int y) const {
    Vec3<float> direction;
    Finding all;
    if (view_direction(view, {static_cast<float>(x), static_cast<float>(y)}, direction)) {
      for (int i = 0; i < pair_count; ++i) all.join(sweep(pairs[i], direction));
    }
    distances(x, y) = all.weight > 0 ? 1 / greater(all.closeness, least_closeness) : kNoDistance;
    confidences(x, y) = all.confidence;
  }

 private:
  struct Finding {
    float closeness = 0;
    float weight = 0;     ///< 0 for none.
    float tolerance = 0;  ///< The closeness that a pixel of disparity makes.
    int confidence = 0;

    /// Those that agree are averaged. Of two that do not, the weightier stays.
    SEAMLINE_INLINE void join(const Finding& other) {
      if (other.weight == 0) return;
      if (weight > 0 && fabsf(other.closeness - closeness) <= greater(tolerance, other.tolerance)) {
        weight += other.weight;
        closeness += (other.closeness - closeness) * other.weight / weight;
        confidence = other.confidence > confidence ? other.confidence : confidence;
      } else if (other.weight > weight) {
        *this = other;
      }
    }
  };

  /// Where a pair's left picture shows a direction at each closeness. It is all but a straight line.
  struct Track {
    Vec2<float> at_infinity, per_closeness;
    float pixels_per_closeness = 0;  ///< Of disparity.
  };

  static constexpr int kSpheres = 10;
  static constexpr int kReach = 6;

  [[nodiscard]] SEAMLINE_INLINE Finding sweep(const SweptPair& pair, const Vec3<float>& direction) const {
    const Vec3<float> d = pair.view_from_rig * direction;
    if (d.x < pair.least_x || d.x > pair.most_x) return {};
    const float across = sqrtf(d.y * d.y + d.z * d.z);
    if (d.z < pair.least_ahead * across) return {};
    const Vec3<float> away = d * dot(d, pair.left) - pair.left;
    const Track track{
        pair.view.pixel(d),
        Vec2<float>{away.x, (away.y * d.z - away.z * d.y) / across} * (pair.view.focal.x / across),
        pair.view.focal.x * pair.view.baseline * across};

    // They lie thicker far out, where most things are.
    for (int sphere = kSpheres; sphere >= 0; --sphere) {
      const float closeness = most_closeness * static_cast<float>(sphere * sphere) / (kSpheres * kSpheres);
      int x = 0;
      int y = 0;
      float disparity = look(pair, track, closeness, x, y);
      if (disparity == kNoDisparity || (sphere > 0 && disparity < closeness * track.pixels_per_closeness))
        continue;
      // The direction meets that surface, or else passes behind it.
      const float before = look(pair, track, disparity / track.pixels_per_closeness, x, y);
      if (before == kNoDisparity) continue;
      disparity = look(pair, track, before / track.pixels_per_closeness, x, y);
      if (fabsf(disparity - before) <= 1)
        return both_see(pair, x, y) ? triangulate(pair, track, d, x, y) : Finding{};
    }
    return {};
  }

  static SEAMLINE_INLINE float look(const SweptPair& pair, const Track& track, float closeness, int& x,
                                    int& y) {
    const Vec2<float> pixel = track.at_infinity + track.per_closeness * closeness;
    // Rounded, and safe from overflow.
    x = static_cast<int>(clamped(pixel.x + 1.5F, 0, static_cast<float>(pair.width + 1))) - 1;
    y = static_cast<int>(clamped(pixel.y + 1.5F, 0, static_cast<float>(pair.height + 1))) - 1;
    if (x < 0 || x >= pair.width || y < 0 || y >= pair.height) return kNoDisparity;
    return pair.disparities(x, y);
  }

  /// Filling holes gives a disparity to all that the left camera sees.
  static SEAMLINE_INLINE bool both_see(const SweptPair& pair, int x, int y) {
    const int right = x - static_cast<int>(pair.disparities(x, y));
    bool seen = right >= 0 && right < pair.width;
    pair.right.read([&](const auto& grey, float /*scale*/)
                        SEAMLINE_LAMBDA { seen = seen && grey(right, y) != 0; });
    return seen;
  }

  static SEAMLINE_INLINE Finding triangulate(const SweptPair& pair, const Track& track, const Vec3<float>& d,
                                             int x, int y) {
    const float disparity = smoothed(pair, x, y);
    const float from_left = pair.view.distance(static_cast<float>(x), disparity);
    const float along = dot(d, pair.left);
    const float aside = dot(pair.left, pair.left) - along * along;
    const int confidence = pair.confidences(x, y);
    const float precision = track.pixels_per_closeness / pair.view.focal.x;
    return {1 / (along + sqrtf(greater(from_left * from_left - aside, 0))),
            precision * precision * static_cast<float>(confidence + 8), 1 / track.pixels_per_closeness,
            confidence};
  }

  /// A rig's baselines are so short that a tenth of a pixel counts. Neighbours are taken two by two, from
  /// opposite sides, so that a slope stays true beside an edge.
  static SEAMLINE_INLINE float smoothed(const SweptPair& pair, int x, int y) {
    const float own = pair.disparities(x, y);
    if (x < kReach || y < kReach || x + kReach >= pair.width || y + kReach >= pair.height) return own;
    float sum = own;
    float count = 1;
    SEAMLINE_UNROLL
    for (int i = 0; i < 12; ++i) {
      const int right = (i % 5 - 2) * kReach / 2;
      const int down = (i / 5 - 2) * kReach / 2;
      const float a = pair.disparities(x + right, y + down);
      const float b = pair.disparities(x - right, y - down);
      const bool alike = fabsf(a - own) < 1.25F && fabsf(b - own) < 1.25F;
      sum += alike ? a + b : 0;
      count += alike ? 2 : 0;
    }
    return sum / count;
  }
};

}  // namespace seamline::kernels
