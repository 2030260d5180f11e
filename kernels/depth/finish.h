// What is done to disparities after matching.
#pragma once

#include "kernels/depth/probe.h"
#include "kernels/depth/view.h"

namespace seamline::kernels {

/// The part of a row or a column that is clear of black borders. Where there is none it has no end.
struct Span {
  float low = 0, high = 0;

  [[nodiscard]] SEAMLINE_INLINE bool holds(float at) const { return (at >= low) & (at <= high); }
};

/// An item is a row or, past the last of those, a column.
struct FindBorders : ItemKernel {
  static constexpr int kLeastBorder = 4;
  static constexpr float kBlackCode = 2.5F;
  /// Tools often pad a full-range picture with the black of limited range.
  static constexpr float kVideoBlack = 16;
  /// A codec lifts the black beside the picture by up to this much.
  static constexpr float kRingingCode = 32;

  AnyGrey grey;
  int margin = 0;   ///< A border's edge is the best feature for this far.
  int ringing = 0;  ///< How far into a border kRingingCode counts as black.
  Span* spans = nullptr;

  SEAMLINE_INLINE void operator()(int item, int /*y*/) const {
    const bool row = item < grey.height;
    const int length = row ? grey.width : grey.height;
    const int line = row ? item : item - grey.height;
    const int last_line = (row ? grey.height : grey.width) - 1;
    grey.read([&](const auto& values, float scale) SEAMLINE_LAMBDA {
      // The length of the border at one end.
      const auto border = [&](int end, int inward) SEAMLINE_LAMBDA {
        const auto code = [&](int depth, int beside) SEAMLINE_LAMBDA {
          const int at = end + depth * inward;
          const int other = within(line + beside, 0, last_line);
          return (row ? values(at, other) : values(other, at)) * scale;
        };
        if (length < kLeastBorder) return -kNoDistance;
        const float black = fabsf(code(0, 0) - kVideoBlack) < 1.5F ? kVideoBlack : 0;
        const auto is_black = [&](int depth, int beside) SEAMLINE_LAMBDA {
          return fabsf(code(depth, beside) - black) < (black > 0 ? 1.5F : kBlackCode);
        };
        // Texture may have a black run, but seldom a black block.
        for (int i = 0; i < 5 * kLeastBorder; ++i) {
          if (!is_black(i / 5, i % 5 - 2)) return -kNoDistance;
        }
        int depth = kLeastBorder;
        while (depth < length && is_black(depth, 0)) ++depth;
        const int most = within(depth + ringing, 0, length);
        while (depth < most && code(depth, 0) < black + kRingingCode) ++depth;
        return static_cast<float>(depth + margin);
      };
      spans[item] = {border(0, 1), static_cast<float>(length - 1) - border(length - 1, -1)};
    });
  }
};

/// `from` may be `to`, since a pixel reads only itself.
struct ClearBorders : PixelKernel {
  const Span* left_rows = nullptr;
  const Span* left_columns = nullptr;
  const Span* right_rows = nullptr;
  bool either = true;  ///< Otherwise only the left picture's borders count.
  Grid2<float> from, to;

  SEAMLINE_INLINE float operator()(int x, int y) const {
    const float disparity = from(x, y);
    const auto at = static_cast<float>(x);
    bool clear = right_rows[y].holds(at - disparity);
    clear |= !either;
    clear &= left_rows[y].holds(at);
    clear &= left_columns[x].holds(static_cast<float>(y));
    return clear ? disparity : kNoDisparity;
  }
};

/// With a range that misses the truth, a matcher still finds something. So near where a coarse match over
/// every disparity lies outside the range, or has nothing, a pixel needs that match or a probe to agree with
/// it.
struct ClearUnvouched : ItemKernel {
  static constexpr float kSureLikeness = 0.8F;

  ShrunkMap coarse;
  bool trusts_coarse = true;
  bool strict = false;        ///< Every pixel needs that.
  float least = 0, most = 0;  ///< The range.
  ProbeGrid grid;
  Grid2<float> disparities;

  SEAMLINE_INLINE void operator()(int x, int y) const {
    const float own = disparities(x, y);
    if (!(own < kNoDisparity)) return;
    const Probe& probe =
        grid.at(within(x / grid.spacing, 0, grid.columns - 1), within(y / grid.spacing, 0, grid.rows - 1));
    const bool at_end = probe.disparity < least - 0.5F || probe.disparity > most + 0.5F;
    if (probe.likeness > kSureLikeness && fabsf(probe.disparity - own) < 1.5F && !at_end) return;
    bool inside = false;
    bool outside = false;
    bool agrees = false;
    for (int i = 0; i < 9 && trusts_coarse; ++i) {
      const float theirs = coarse.at(x, y, i % 3 - 1, i / 3 - 1);
      const bool within_range = theirs >= least - 1 && theirs <= most + 1;
      inside |= within_range;
      outside |= !within_range && theirs < kNoDisparity;
      agrees |= within_range && fabsf(theirs - own) <= static_cast<float>(coarse.across);
    }
    if (!agrees && (outside || !inside || strict)) disparities(x, y) = kNoDisparity;
  }
};

template <DepthShape kShape>
struct Triangulate : PixelKernel {
  DepthView view;
  Grid2<float> disparities, to;

  SEAMLINE_INLINE float operator()(int x, int y) const {
    DepthView known = view;
    known.shape = kShape;
    return known.distance(static_cast<float>(x), disparities(x, y));
  }
};

/// An item is kRun pixels of a row.
struct CountValid : ItemKernel {
  static constexpr int kRun = 128;
  static constexpr int kBatchHeight = 64;

  Grid2<float> values;
  int width = 0;
  int* counts = nullptr;  ///< One for each row.

  SEAMLINE_INLINE void operator()(int item, int y) const {
    const int end = within((item + 1) * kRun, 0, width);
    int count = 0;
    for (int x = item * kRun; x < end; ++x) count += values(x, y) < kNoDisparity;
    take(counts[y], count);
  }
};

/// Writes RGBA. The place in the colour map is gain * value + offset, or the same of 1 / value.
struct PaintDepth : RowKernel {
  Grid2<float> values;
  bool inverse = false;
  float gain = 1, offset = 0;
  const std::uint32_t* colours = nullptr;
  int last_colour = 0;
  Grid2<std::uint32_t> picture;
  std::uint32_t picture_share = 0;  ///< Of 256. With none, there need be no picture.
  Grid2<std::uint32_t> to;

  SEAMLINE_INLINE void operator()(int x, int y) const {
    const float value = values(x, y);
    std::uint32_t colour = 0;
    if (value < kNoDistance) {
      const float place = clamped((inverse ? 1 / value : value) * gain + offset, 0, 1);
      colour = colours[static_cast<int>(rintf(place * static_cast<float>(last_colour)))];
    }
    if (picture_share > 0) {
      const auto mixed = [&](unsigned shift) SEAMLINE_LAMBDA {
        constexpr std::uint32_t kTwo = 0x00FF00FF;
        const std::uint32_t sum = (colour >> shift & kTwo) * (256 - picture_share) +
                                  (picture(x, y) >> shift & kTwo) * picture_share;
        return (sum >> 8U & kTwo) << shift;
      };
      colour = mixed(0) | mixed(8);
    }
    to(x, y) = colour | 0xFF000000U;
  }
};

}  // namespace seamline::kernels
