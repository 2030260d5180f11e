// Filters over disparities. Their input has a border of invalid pixels, kTidyBorder wide.
#pragma once

#include "kernels/stereo/judge.h"

namespace seamline::kernels {

inline constexpr int kTidyBorder = 3;

/// Finds the fraction from the plain distances of the 5x5 pixels that have the same whole disparity. The
/// paths' sums would not do, since their penalties pull every fraction toward 0.
struct RefineDisparities : PixelKernel {
  Grid2<std::int32_t> distances;
  Grid2<float> from, to;

  SEAMLINE_INLINE float operator()(int x, int y) const {
    const float own = from(x, y);
    std::uint32_t sums = 0;
    float steps = 0;
    SEAMLINE_UNROLL_ALL
    for (int i = 0; i < 25; ++i) {
      const std::uint32_t theirs = distances(x + i % 5 - 2, y + i / 5 - 2);
      const float step = from(x + i % 5 - 2, y + i / 5 - 2) - own;
      sums += step == 0 ? theirs : 0;
      steps += fabsf(step) == 1 ? step : 0;
    }
    const auto sum = [&](int part) SEAMLINE_LAMBDA {
      return static_cast<float>(static_cast<int>(sums >> 10 * part & 0x3FF));
    };
    // Distances come to a point, so the fit is a V. Where noise could have tilted it, the neighbours' mean
    // stands in.
    const float rise = greater(greater(sum(0), sum(2)) - sum(1), 1);
    const float tilt = sum(0) - sum(2);
    const float trust = clamped((fabsf(tilt) - 0.7F * sum(1)) * 0.1F, 0, 1);
    return own + clamped(tilt / (2 * rise), -0.5F, 0.5F) * trust + (1 - trust) * steps / 25;
  }
};

/// Pulls the edges of surfaces to the picture's own. A pixel that is far from the median of nine around it,
/// weighted by how like it they look, takes that median. So does an invalid one, if enough of those are
/// valid.
struct SnapToEdges : PixelKernel {
  static constexpr int kRowStep = kTidyBorder;

  Grey grey;
  Grid2<float> from, to;

  SEAMLINE_INLINE float operator()(int x, int y) const {
    float values[9], weights[9];
    float total = 0;
    float all = 0;
    SEAMLINE_UNROLL_ALL
    for (int i = 0; i < 9; ++i) {
      const int other_x = x + (i % 3 - 1) * kTidyBorder;
      const int other_y = y + (i / 3 - 1) * kTidyBorder;
      // Whole numbers, so that every back end sums them alike.
      const int near = 32 - (__builtin_abs(grey(other_x, other_y) - grey(x, y)) >> 8);
      values[i] = from(other_x, other_y);
      const auto weight = static_cast<float>(near > 0 ? near : 0);
      weights[i] = values[i] < kNoDisparity ? weight * weight * weight : 0;
      total += weights[i];
      all += weight * weight * weight;
    }
    float median = kNoDisparity;
    SEAMLINE_UNROLL_ALL
    for (const float value : values) {
      float below = 0;
      SEAMLINE_UNROLL_ALL
      for (int i = 0; i < 9; ++i) below += values[i] <= value ? weights[i] : 0;
      median = lesser(median, 2 * below >= total ? value : kNoDisparity);
    }
    const float own = values[4];
    const bool mends = (total >= 0.35F * all) & (grey(x, y) >= kBlack);
    const bool moves = (mends | (own < kNoDisparity)) & (fabsf(median - own) > 0.75F);
    return moves ? median : own;
  }
};

/// Of 3x3 pixels. An invalid pixel stays so, and counts for its neighbours as they do themselves.
struct Median : PixelKernel {
  Grid2<float> from, to;

  SEAMLINE_INLINE float operator()(int x, int y) const {
    const float own = from(x, y);
    const auto middle = [](float a, float b, float c)
                            SEAMLINE_LAMBDA { return greater(lesser(a, b), lesser(greater(a, b), c)); };
    const auto at = [&](int right, int down) SEAMLINE_LAMBDA {
      const float value = from(x + right, y + down);
      return value < kNoDisparity ? value : own;
    };
    float lows = -kNoDisparity;
    float highs = kNoDisparity;
    float middles[3];
    SEAMLINE_UNROLL_ALL
    for (int down = -1; down <= 1; ++down) {
      const float a = at(-1, down);
      const float b = at(0, down);
      const float c = at(1, down);
      lows = greater(lows, lesser(lesser(a, b), c));
      highs = lesser(highs, greater(greater(a, b), c));
      middles[down + 1] = middle(a, b, c);
    }
    const float median = middle(lows, middle(middles[0], middles[1], middles[2]), highs);
    return own < kNoDisparity ? median : own;
  }
};

/// Gives each hole the farther of the valid pixels on either side of it. The pixel at a hole's left end fills
/// it.
struct FillHoles : ItemKernel {
  int width = 0;
  Grid2<float> from, to;

  SEAMLINE_INLINE void operator()(int x, int y) const {
    if (from(x, y) < kNoDisparity) {
      to(x, y) = from(x, y);
    } else if (x == 0 || from(x - 1, y) < kNoDisparity) {
      int end = x;
      while (end < width && !(from(end, y) < kNoDisparity)) ++end;
      const float farther = lesser(from(x - 1, y), from(end, y));
      for (; x < end; ++x) to(x, y) = farther;
    }
  }
};

struct Invalidate : PixelKernel {
  Grid2<float> to;

  SEAMLINE_INLINE float operator()(int /*x*/, int /*y*/) const { return kNoDisparity; }
};

}  // namespace seamline::kernels
