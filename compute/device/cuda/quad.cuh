// The texture unit serves four threads at a time, and fastest when their points touch. So for a filter with
// many fetches, four neighbouring threads share out their 16x2 pixels by corner of each cell, and swap back.
#pragma once

#include "kernels/patch.h"

namespace seamline::cuda {

/// One corner of each of eight cells: enough of a grid (kernels/patch.h) to be sampled.
struct QuadGrid {
  using Float = float;
  static constexpr int kSide = kernels::kTileSize;
  static constexpr int kColumns = 8;
  static constexpr int kRows = 1;

  int member;     ///< Of the four.
  int left, top;  ///< In the tile.

  /// From the place of the thread's own 4x2 pixels.
  __device__ __forceinline__ QuadGrid(int own_left, int own_top)
      : member(own_left / 4 % 4), left(own_left / 16 * 16 + member % 2), top(own_top + member / 2) {}

  __device__ __forceinline__ float x(int column) const {
    return static_cast<float>(left) + static_cast<float>(2 * column);
  }
  __device__ __forceinline__ float y(int /*row*/) const { return static_cast<float>(top); }
  __device__ __forceinline__ float load(const float* table, int i) const {
    return table[top * kSide + left + 2 * i];
  }

  /// Turns this grid's values into those of the thread's own pixels, in reading order.
  __device__ __forceinline__ void swap_back(float (&values)[8]) const {
#pragma unroll
    for (int bit = 1; bit <= 2; bit *= 2) {
      const bool upper = (member & bit) != 0;
#pragma unroll
      for (int i = 0; i < 8; ++i) {
        if ((i & 2 * bit) != 0) continue;
        float& other = values[i + 2 * bit];
        const float received = __shfl_xor_sync(~0U, upper ? values[i] : other, bit);
        values[i] = upper ? received : values[i];
        other = upper ? other : received;
      }
    }
    // A value's index is now its corner, twice, plus its cell.
#pragma unroll
    for (int row = 0; row < 8; row += 4) {
      const float second_cell = values[row + 1];
      values[row + 1] = values[row + 2];
      values[row + 2] = second_cell;
    }
  }
};

}  // namespace seamline::cuda
