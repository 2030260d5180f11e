// Spreads what was measured along the seams into offset maps, band by band and coarsest first. Each band
// takes what is still left at the probes, and spreads it about two of its own cells either way. So a broad
// difference fades out over a broad band, and a local one over a narrow band. No grid lies on the panorama,
// so ±180° and the poles are places like any other.
#pragma once

#include "kernels/stitch/find_seams.h"
#include "kernels/stitch/offset_maps.h"

namespace seamline::kernels {

struct alignas(16) BandCell {
  float values[4];  ///< The last is padding.
};

/// Whole numbers, so that the order in which probes arrive cannot change the result.
struct alignas(16) BandSums {
  int at[4];  ///< Three weighted values, and their weight.
};

/// One level of all the cameras' pictures, one under another.
struct Band {
  int width = 0, height = 0;  ///< For each camera.
  float shrink = 1;           ///< Cells per cell of the finest level.
  BandCell* cells = nullptr;  ///< The sum of this band and the coarser ones. Null past the coarsest.
  BandSums* sums = nullptr;

  /// `place` is in cells of the finest level.
  [[nodiscard]] SEAMLINE_INLINE Bilinear around(Vec2<float> place) const {
    return {{(place.x + 0.5F) * shrink - 0.5F, (place.y + 0.5F) * shrink - 0.5F}, width, height};
  }
  [[nodiscard]] SEAMLINE_INLINE int index(int camera, int x, int y) const {
    return (camera * height + y) * width + x;
  }

  [[nodiscard]] SEAMLINE_INLINE BandCell sample(int camera, const Bilinear& at) const {
    BandCell sum{};
    if (cells == nullptr) return sum;
    at.each([&](int x, int y, float weight) SEAMLINE_LAMBDA {
      const BandCell cell = cells[index(camera, x, y)];
      for (int c = 0; c < 4; ++c) sum.values[c] += cell.values[c] * weight;
    });
    return sum;
  }
};

/// What BandSums counts for a square radian. The whole sphere stays inside an int.
inline constexpr float kBandUnit = 1.5e8F;

enum class Aim {
  /// The two sides' values, with their offsets times their gains, come out equal. Where three cameras meet,
  /// the coarse bands thus choose a common colour, and no crease runs from the junction.
  agreement,
  values,  ///< Each side's offset comes out as its value.
};

/// Adds what is left at each probe to the cells around it.
struct GatherBand : ProbeKernel {
  /// The CPU takes all of a group's probes on one thread, which is faster than locking the sums.
  static constexpr int kBatchHeight = 1 << 20;
  static constexpr int kBatchWidth = kProbesAcross;

  const MapGrid* grids = nullptr;
  Band band, coarser;
  Aim aim{};
  float limit = 0;
  /// A power of two. The extent holds the probes this many times across, each time for other cameras' sums.
  int groups = 1;

  SEAMLINE_INLINE void operator()(int column, int row) const {
    const int index = row * kProbesAcross + column % kProbesAcross;
    if (index >= count) return;
    const SeamProbe& probe = probes[index];
    const auto is_own = [&](int s) SEAMLINE_LAMBDA {
      return (probe.sides[s].camera & (groups - 1)) == column / kProbesAcross;
    };
    if (probe.weight == 0 || !(is_own(0) || is_own(1))) return;
    Vec2<float> places[2];
    float left[2][4];
    SEAMLINE_UNROLL_SOME
    for (int s = 0; s < 2; ++s) {
      const SeamProbe::Side& side = probe.sides[s];
      places[s] = grids[side.camera].place(side.place);
      const BandCell spread = coarser.sample(side.camera, coarser.around(places[s]));
      for (int c = 0; c < 3; ++c)
        left[s][c] = side.values[c] + spread.values[c] * (aim == Aim::values ? -1 : side.gain);
    }
    for (int c = 0; c < 3 && aim == Aim::agreement; ++c) {
      left[0][c] = left[1][c] - left[0][c];
      left[1][c] = -left[0][c];
    }
    const float parts = aim == Aim::values ? 1 : greater(probe.sides[0].gain + probe.sides[1].gain, 1);
    SEAMLINE_UNROLL_SOME
    for (int s = 0; s < 2; ++s) {
      if (!is_own(s)) continue;
      const float largest = greater(greater(fabsf(left[s][0]), fabsf(left[s][1])), fabsf(left[s][2]));
      // A value far from what the coarser bands made of its surroundings is more likely wrong than fine
      // detail.
      const float doubt = aim == Aim::values && coarser.cells != nullptr ? lesser(largest / limit, 1) : 0;
      const float units = probe.weight * kBandUnit * (1 - doubt * doubt) * (1 - doubt * doubt);
      for (int c = 0; c < 3; ++c) left[s][c] *= limit / (greater(largest, limit) * parts);
      left[s][3] = 1;
      band.around(places[s]).each([&](int x, int y, float weight) SEAMLINE_LAMBDA {
        BandSums& sums = band.sums[band.index(probe.sides[s].camera, x, y)];
        for (int c = 0; c < 4; ++c) add(sums.at[c], left[s][c] * (weight * units));
      });
    }
  }

 private:
  static SEAMLINE_INLINE void add(int& sum, float value) {
#ifdef __CUDA_ARCH__
    atomicAdd(&sum, static_cast<int>(value));
#else
    sum += static_cast<int>(value);
#endif
  }
};

/// Adds a band to the coarser ones, and clears its sums for the next frame. An item is a cell.
struct SpreadBand : ItemKernel {
  static constexpr int kBatchHeight = 32;

  Band band, coarser;
  float half_weight = 0;  ///< A cell with this much weight takes half its probes' difference.
  OffsetMaps maps;        ///< Receives the finest band, in place of its cells.

  SEAMLINE_INLINE void operator()(int x, int row) const {
    const int camera = row / band.height;
    const Vec2<float> at{static_cast<float>(x), static_cast<float>(row - camera * band.height)};
    BandCell cell =
        coarser.sample(camera, {at * 0.5F - Vec2<float>{0.25F, 0.25F}, coarser.width, coarser.height});
    const int index = row * band.width + x;
    if (const BandSums sums = band.sums[index]; sums.at[3] != 0) {
      const float share = 1 / (static_cast<float>(sums.at[3]) + half_weight);
      for (int c = 0; c < 3; ++c) cell.values[c] += static_cast<float>(sums.at[c]) * share;
      band.sums[index] = {};
    }
    if (maps.grids == nullptr) {
      band.cells[index] = cell;
      return;
    }
    for (int c = 0; c < 3; ++c) maps.save(c, row * maps.stride + x, cell.values[c]);
  }
};

}  // namespace seamline::kernels
