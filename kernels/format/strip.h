// The shape of kernel that converts pictures, and what a back end hands to it.
//
// A cell is 2x2 pixels. A strip is a run of cells from one row of them, split into groups. A group is one
// value of the lane type, Float: a vector of cells on the CPU, one cell on CUDA. A strip offers:
//
//   y, height                           Its row of cells, and the picture's height in pixels.
//   each(visit)                         Calls visit(group), for the kernel's reach on either side too.
//   Line                                A Float for each group.
//   beside(line, group, cells)          Gives each cell the value of one to its right or left, and uses up as
//                                       much of the reach.
//   Row<Sample, kCount, kEdge>          Made from the strip and a row's address. row[group] holds the kCount
//                                       interleaved samples of each cell.
//   expect(row, cell_bytes, group)      A hint that this part of a row will be read soon.
//   write<Sample>(row, codes, samples)  Stores samples(group), clamped and rounded unless Sample is float.
//   They
//                                       must then lie within ±2^31.
#pragma once

#include <cstdint>

#include "kernels/lane.h"

namespace seamline::kernels {

/// Called as kernel(strip). The extent counts cells. A kernel also sets kCellsPerThread, for CUDA.
struct StripKernel {
  static constexpr int kBatchWidth = 1 << 20;  ///< Whole rows.
  static constexpr int kBatchHeight = 8;
  static constexpr bool kBytesOnly = false;  ///< Its only Sample is Byte.
  /// If false, the reach is at most one cell, and what follows a row's last pixel in its cell is of no
  /// consequence. A GPU then reads every row in whole words.
  static constexpr bool kNeedsEdges = false;

  int width = 0, height = 0;  ///< In pixels.
  int reach = 0;              ///< Cells to either side that a result depends on; at most 8.
};

/// An 8-bit Sample for lanes that may be fixed-point: they offer only + and *, and hold 15 bits from -1 to
/// 1. A code is read as (code - 128) / 128, and a value is written as the code 512 * value.
enum class Byte : std::uint8_t {};

/// What a row yields past its ends. Only a mirror serves a reach of more than one cell.
enum class Edge {
  repeat_cell,
  repeat_pixel,  ///< The last pixel to the right, and the first cell to the left.
  mirror_pixel,
};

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

/// The same for whole passes over a strip. A CPU keeps the loop, which halves its code.
template <int kCount, class Visit>
SEAMLINE_INLINE void in_turn(const Visit& visit) {
#ifdef __CUDACC__
  SEAMLINE_UNROLL
#else
#pragma GCC unroll 1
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
  if (index < 0) index = kEdge == Edge::repeat_pixel ? index & 1 : 0;
  return index > last ? last : index;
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

/// Moves one value part of the way to another.
template <class Float>
struct Mix {
  Float kept, taken;

  SEAMLINE_INLINE explicit Mix(float share) : kept(1 - share), taken(share) {}
  template <class Value>
  SEAMLINE_INLINE Value operator()(const Value& from, const Value& to) const {
    return from * kept + to * taken;
  }
};

}  // namespace seamline::kernels
