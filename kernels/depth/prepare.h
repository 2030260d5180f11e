// What is done to a rectified pair before it is matched.
#pragma once

#include "kernels/depth/probe.h"

namespace seamline::kernels {

/// The first half of shrinking: averages `down` rows into one, of sixteen bits. An item is kRun columns, so
/// it reads and writes the pictures' padding.
struct ShrinkDown : ItemKernel {
  static constexpr int kRun = 16;

  AnyGrey from;
  int down = 1;
  Grid2<std::uint16_t> to;

  SEAMLINE_INLINE void operator()(int item, int y) const {
    from.read([&](const auto& grey, float scale) SEAMLINE_LAMBDA {
      int sums[kRun]{};
      for (int row = y * down; row < (y + 1) * down; ++row) {
        for (int i = 0; i < kRun; ++i) sums[i] += grey(item * kRun + i, row);
      }
      const float gain = scale * kGreyStep / static_cast<float>(down);
      for (int i = 0; i < kRun; ++i)
        to(item * kRun + i, y) =
            static_cast<std::uint16_t>(lesser(static_cast<float>(sums[i]) * gain, 65535));
    });
  }
};

/// The second half. The filter is a tent over two cells, so that fine texture still matches at a shift of
/// half a cell.
struct ShrinkAcross : ItemKernel {
  Grid2<const std::uint16_t> from;
  int width = 0;  ///< Of `from`.
  int across = 1;
  Grid2<std::uint16_t> to;

  SEAMLINE_INLINE void operator()(int x, int y) const {
    std::uint32_t sum = 0;
    std::uint32_t weights = 0;
    for (int i = -across / 2; i < across + across / 2; ++i) {
      const int weight = (2 * across - __builtin_abs(2 * i - across + 1) + 1) / 2;
      sum += weight * from(within(x * across + i, 0, width - 1), y);
      weights += weight;
    }
    to(x, y) = static_cast<std::uint16_t>(sum / weights);
  }
};

/// Gathers the bits that are set in any of every kStep-th pixel each way.
struct FindBits : ItemKernel {
  static constexpr int kStep = 4;

  Grid2<const std::uint16_t> grey;
  unsigned* bits = nullptr;

  SEAMLINE_INLINE void operator()(int x, int y) const { set_bits(*bits, grey(x * kStep, y * kStep)); }
};

struct Amplify : RowKernel {
  Grid2<std::uint16_t> grey;
  int shift = 0;

  SEAMLINE_INLINE void operator()(int x, int y) const {
    grey(x, y) = static_cast<std::uint16_t>(within(grey(x, y) << shift, 0, 65535));
  }
};

}  // namespace seamline::kernels
