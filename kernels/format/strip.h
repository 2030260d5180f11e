// The shape of kernel that converts pictures, and what a back end hands to it.
//
// A cell is 2x2 pixels. A strip is a run of cells from one row of them, split into groups. A group is one
// value of the lane type, Float: a vector of cells on the CPU, one cell on CUDA. A strip offers:
//
//   y, height                           Its row of cells, and the picture's height in pixels.
//   each(visit)                         Calls visit(group), for the kernel's reach on either side too.
//   Line                                A Float for each group. beside(group, cells) gives each cell the
//                                       value of one to its right or left, and uses up as much of the reach.
//   Row<Sample, kCount, kEdge>          Made from the strip and a row's address. row[group] holds the kCount
//                                       interleaved samples of each cell.
//   write<Sample>(row, codes, samples)  Stores samples(group), clamped and rounded unless Sample is float.
#pragma once

#include <cstdint>

#include "kernels/lane.h"

namespace seamline::kernels {

/// Called as kernel(strip). The extent counts cells. A kernel also sets kCellsPerThread, for CUDA.
struct StripKernel {
  static constexpr int kBatchWidth = 1 << 20;
  static constexpr int kBatchHeight = 8;

  int width = 0, height = 0;  ///< In pixels.
  int reach = 0;              ///< Cells to either side that a result depends on; at most 8.
};

/// What a row yields past its ends.
enum class Edge { repeat_cell, repeat_pixel, mirror_pixel };

/// How a whole number is stored.
struct Codes {
  float top = 0;  ///< The highest.
  int shift = 0;  ///< Unused bits below it.
};

/// Uninitialised, like a plain array.
template <class Float, int kCount>
struct Samples {
  static constexpr int kSize = kCount;
  Float at[kCount];

  SEAMLINE_INLINE Float& operator[](int i) { return at[i]; }
  SEAMLINE_INLINE const Float& operator[](int i) const { return at[i]; }
};

/// Calls visit(i) for i from 0 up to kCount, unrolled, so that what depends on i folds away.
template <int kCount, class Visit>
SEAMLINE_INLINE void repeat(const Visit& visit) {
#ifdef __CUDACC__
  SEAMLINE_UNROLL
#else
#pragma GCC unroll 16
#endif
  for (int i = 0; i < kCount; ++i) visit(i);
}

/// The cell or pixel of a row `width` pixels long that stands in for number `index`.
template <Edge kEdge>
SEAMLINE_INLINE int within(int index, int width) {
  const int last = kEdge == Edge::repeat_cell ? (width - 1) / 2 : width - 1;
  if (kEdge == Edge::mirror_pixel && last > 0) {
    while (index < 0 || index > last) index = index < 0 ? -index : 2 * last - index;
  }
  return index < 0 ? 0 : index > last ? last : index;
}

/// For magnitudes below 2^22: the sum has no bits left for a fraction.
template <class Float>
SEAMLINE_INLINE Float nearest_whole(const Float& value) {
  constexpr float kLarge = 12582912.0F;
  return (value + kLarge) - kLarge;
}

/// Whole-number division, by a power of two.
template <class Float>
SEAMLINE_INLINE Float quotient(const Float& whole, float divisor) {
  return nearest_whole(whole * (1 / divisor) + (0.5F / divisor - 0.5F));
}

template <class Float>
SEAMLINE_INLINE Float magnitude(const Float& value) {
  return greater(value, 0.0F - value);
}

template <class Float>
SEAMLINE_INLINE Float mixed(const Float& from, const Float& to, const Float& share) {
  return from + (to - from) * share;
}

}  // namespace seamline::kernels
