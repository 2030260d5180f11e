// Checks matches by comparing the pictures themselves, a patch here and there.
#pragma once

#include "kernels/shape.h"
#include "kernels/stereo/judge.h"

namespace seamline::kernels {

/// A gray8 or gray16 picture.
struct AnyGrey {
  Grid2<const std::uint8_t> bytes;
  Grid2<const std::uint16_t> words;  ///< Null for gray8.
  int width = 0, height = 0;

  /// Calls `visit(grid, scale)`, where `scale` takes the grid's values to codes of eight bits.
  template <class Visit>
  SEAMLINE_INLINE void read(const Visit& visit) const {
    words.data == nullptr ? visit(bytes, 1.0F) : visit(words, 1.0F / kGreyStep);
  }
};

struct Probe {
  float disparity = kNoDisparity;  ///< Invalid if there was no match to check.
  float rows = 0;                  ///< How much lower the right picture shows the patch.
  float certainty = 0;             ///< Of `rows`: about one over its variance.
  float likeness = 0;              ///< The correlation of the two patches' slopes along the row.
  float detail[2]{};               ///< The root mean square of each picture's slope at the probe, in codes.
  bool at_rim = false;             ///< A corner of the left patch is black.
};

/// Probes are `spacing` apart each way, from half of that.
struct ProbeGrid {
  Probe* probes = nullptr;
  int columns = 0, rows = 0, spacing = 1;

  [[nodiscard]] SEAMLINE_INLINE int place_of(int index) const { return index * spacing + spacing / 2; }
  [[nodiscard]] SEAMLINE_INLINE Probe& at(int column, int row) const {
    return probes[row * columns + column];
  }
};

/// Disparities of pictures that were shrunk by whole factors.
struct ShrunkMap {
  Grid2<const float> disparities;
  int width = 0, height = 0;
  int across = 1, down = 1;

  /// In the full size's pixels, from the cell that lies some cells away from that of a full-size pixel.
  [[nodiscard]] SEAMLINE_INLINE float at(int x, int y, int cells_right = 0, int cells_down = 0) const {
    return disparities(within(x / across + cells_right, 0, width - 1),
                       within(y / down + cells_down, 0, height - 1)) *
           static_cast<float>(across);
  }
};

/// An item is a probe.
struct ProbeMatches : ItemKernel {
  static constexpr int kBatchHeight = 2;
  static constexpr int kSide = 16;
  /// What is left of a patch after interpolating and taking slopes. It starts at 1.
  static constexpr int kInner = kSide - 3;

  AnyGrey greys[2];
  ShrunkMap seeds;
  float lift = 0, lift_per_x = 0, lift_per_y = 0;  ///< The row error from which to start.
  int reach_x = 0, reach_y = 0;                    ///< Of a search by whole pixels.
  int refinements = 0;                             ///< Steps toward the fraction of a pixel.
  ProbeGrid grid;

  SEAMLINE_INLINE void operator()(int column, int row) const {
    const int x = within(grid.place_of(column), 0, greys[0].width - 1);
    const int y = within(grid.place_of(row), 0, greys[0].height - 1);
    const auto at_x = static_cast<float>(x);
    const auto at_y = static_cast<float>(y);
    Patch left;
    Patch right;
    fetch(greys[0], x, y, left);
    fetch(greys[1], x, y, right);
    Probe probe{.disparity = seeds.at(x, y), .rows = lift + lift_per_x * at_x + lift_per_y * at_y};
    constexpr int kLast = kSide - 1;
    probe.at_rim = left[0][0] * left[0][kLast] * left[kLast][0] * left[kLast][kLast] == 0;
    probe.detail[0] = root(slope_product(left, left) / (kInner * kInner));
    probe.detail[1] = root(slope_product(right, right) / (kInner * kInner));
    if (probe.disparity < kNoDisparity && probe.detail[0] > 0) {
      if (reach_x + reach_y > 0) search(x, y, left, right, probe);
      for (int step = 0;; ++step) {
        sample(at_x - probe.disparity, at_y + probe.rows, right);
        if (step == refinements) break;
        refine(left, right, probe);
      }
      probe.likeness =
          slope_product(left, right) / root(slope_product(left, left) * slope_product(right, right) + 1e-3F);
    }
    grid.at(column, row) = probe;
  }

 private:
  using Patch = float[kSide][kSide];

  /// Of `term(x, y)` over the inner patch. A sum for each column lets the CPU vectorise.
  template <class Term>
  static SEAMLINE_INLINE float sum(const Term& term) {
    float columns[kInner]{};
    SEAMLINE_NO_UNROLL
    for (int y = 1; y <= kInner; ++y) {
      for (int x = 0; x < kInner; ++x) columns[x] += term(x + 1, y);
    }
    float total = 0;
    for (const float value : columns) total += value;
    return total;
  }

  static SEAMLINE_INLINE float slope_x(const Patch& patch, int x, int y) {
    return (patch[y][x + 1] - patch[y][x - 1]) / 2;
  }
  static SEAMLINE_INLINE float slope_y(const Patch& patch, int x, int y) {
    return (patch[y + 1][x] - patch[y - 1][x]) / 2;
  }
  static SEAMLINE_INLINE float slope_product(const Patch& a, const Patch& b) {
    return sum([&](int x, int y) SEAMLINE_LAMBDA { return slope_x(a, x, y) * slope_x(b, x, y); });
  }
  static SEAMLINE_INLINE float mean_of(const Patch& patch) {
    return sum([&](int x, int y) SEAMLINE_LAMBDA { return patch[y][x]; }) / (kInner * kInner);
  }
  static SEAMLINE_INLINE float covariance(const Patch& a, float mean_a, const Patch& b, float mean_b) {
    return sum([&](int x, int y) SEAMLINE_LAMBDA { return (a[y][x] - mean_a) * (b[y][x] - mean_b); });
  }

  /// With the pixel in the middle of the inner patch. Edges clamp.
  static SEAMLINE_INLINE void fetch(const AnyGrey& grey, int x, int y, Patch& patch) {
    const int left = x - 1 - kInner / 2;
    const bool inside = left >= 0 && left + kSide <= grey.width;
    grey.read([&](const auto& values, float scale) SEAMLINE_LAMBDA {
      SEAMLINE_NO_UNROLL
      for (int row = 0; row < kSide; ++row) {
        const auto* line = &values(0, within(y - 1 - kInner / 2 + row, 0, grey.height - 1));
        if (inside) {
          for (int i = 0; i < kSide; ++i) patch[row][i] = line[left + i] * scale;
        } else {
          for (int i = 0; i < kSide; ++i) patch[row][i] = line[within(left + i, 0, grey.width - 1)] * scale;
        }
      }
    });
  }

  SEAMLINE_INLINE void sample(float x, float y, Patch& patch) const {
    const float across = x - floorf(x);
    const float down = y - floorf(y);
    fetch(greys[1], static_cast<int>(floorf(x)), static_cast<int>(floorf(y)), patch);
    SEAMLINE_NO_UNROLL
    for (int row = 0; row < kSide - 1; ++row) {
      float line[kSide];
      for (int i = 0; i < kSide; ++i) line[i] = patch[row][i] + (patch[row + 1][i] - patch[row][i]) * down;
      for (int i = 0; i < kSide - 1; ++i) patch[row][i] = line[i] + (line[i + 1] - line[i]) * across;
    }
  }

  SEAMLINE_INLINE void search(int x, int y, const Patch& left, Patch& right, Probe& probe) const {
    const auto disparity = static_cast<int>(floorf(probe.disparity + 0.5F));
    const auto rows = static_cast<int>(floorf(probe.rows + 0.5F));
    const float left_mean = mean_of(left);
    float best = -kNoDisparity;
    for (int down = rows - reach_y; down <= rows + reach_y; ++down) {
      for (int shift = disparity - reach_x; shift <= disparity + reach_x; ++shift) {
        fetch(greys[1], x - shift, y + down, right);
        const float mean = mean_of(right);
        const float score =
            covariance(left, left_mean, right, mean) / root(covariance(right, mean, right, mean) + 1);
        if (score <= best) continue;
        best = score;
        probe.disparity = static_cast<float>(shift);
        probe.rows = static_cast<float>(down);
      }
    }
  }

  /// One step of Lucas and Kanade's method, blind to gain and offset. It leaves the residual in `right`.
  static SEAMLINE_INLINE void refine(const Patch& left, Patch& right, Probe& probe) {
    const float left_mean = mean_of(left);
    const float mean = mean_of(right);
    const float gain =
        root(covariance(left, left_mean, left, left_mean) / (covariance(right, mean, right, mean) + 1e-3F));
    SEAMLINE_NO_UNROLL
    for (int y = 1; y <= kInner; ++y) {
      for (int x = 0; x < kSide; ++x) right[y][x] = (right[y][x] - mean) * gain - (left[y][x] - left_mean);
    }
    const float xx = slope_product(left, left) + 1;
    const float xy =
        sum([&](int x, int y) SEAMLINE_LAMBDA { return slope_x(left, x, y) * slope_y(left, x, y); });
    const float yy =
        sum([&](int x, int y) SEAMLINE_LAMBDA { return slope_y(left, x, y) * slope_y(left, x, y); }) + 1;
    const float rx = sum([&](int x, int y) SEAMLINE_LAMBDA { return slope_x(left, x, y) * right[y][x]; });
    const float ry = sum([&](int x, int y) SEAMLINE_LAMBDA { return slope_y(left, x, y) * right[y][x]; });
    const float determinant = greater(xx * yy - xy * xy, 1);
    probe.disparity += clamped((yy * rx - xy * ry) / determinant, -0.7F, 0.7F);
    probe.rows -= clamped((xx * ry - xy * rx) / determinant, -0.7F, 0.7F);
    probe.certainty = determinant / xx / (covariance(right, 0, right, 0) / (kInner * kInner) + 0.25F);
  }
};

}  // namespace seamline::kernels
