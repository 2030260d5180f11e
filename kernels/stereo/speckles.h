// Removes small islands of disparity, by union and find over runs of pixels. Neighbours belong together if
// they differ by at most one pixel.
#pragma once

#include "kernels/stereo/judge.h"

namespace seamline::kernels {

struct Islands : RowKernel {
  static constexpr int kLongestRun = 32;

  int width = 0;
  Grid2<float> disparities;
  /// A pixel's parent is the first of its run, and that one's is an earlier run of its island, or itself.
  int* parents = nullptr;
  int* counts = nullptr;  ///< The evidence in a pixel's run, up to the pixel.
  int* sizes = nullptr;   ///< At an island's first pixel, enough of its evidence.
  int least_size = 0;

  [[nodiscard]] SEAMLINE_INLINE bool joined(int x, int y, int other_x, int other_y) const {
    return fabsf(disparities(x, y) - disparities(other_x, other_y)) <= 1;
  }
  [[nodiscard]] SEAMLINE_INLINE bool starts_run(int x, int y) const {
    return x % kLongestRun == 0 || !joined(x, y, x - 1, y);
  }

  /// Shortens the way for the next.
  [[nodiscard]] SEAMLINE_INLINE int root(int pixel) const {
    int found = pixel;
    for (int parent = peek(parents[found]); parent != found; parent = peek(parents[found])) found = parent;
    if (peek(parents[pixel]) > found) lower(parents[pixel], found);
    return found;
  }

  static SEAMLINE_INLINE int peek(const int& shared) {
#ifdef __CUDA_ARCH__
    return __ldcg(&shared);
#else
    return __atomic_load_n(&shared, __ATOMIC_RELAXED);
#endif
  }
  /// Returns what it held.
  static SEAMLINE_INLINE int lower(int& shared, int value) {
#ifdef __CUDA_ARCH__
    return atomicMin(&shared, value);
#else
    int held = peek(shared);
    while (held > value &&
           !__atomic_compare_exchange_n(&shared, &held, value, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
    }
    return held;
#endif
  }
};

struct FindRuns : Islands {
  Grid2<std::uint8_t> evidence;

  SEAMLINE_INLINE void operator()(int x, int y) const {
    const int pixel = y * width + x;
    const bool starts = starts_run(x, y);
    // A scan along the row: a warp has kLongestRun pixels of it, and the CPU takes them in order.
#ifdef __CUDA_ARCH__
    const int later = kLongestRun - 1 - x % kLongestRun;
    const int before = __clz(__ballot_sync(~0U, starts) << later);
    parents[pixel] = pixel - before;
    counts[pixel] = __popc(__ballot_sync(~0U, evidence(x, y)) << later >> (kLongestRun - 1 - before));
#else
    parents[pixel] = starts ? pixel : parents[pixel - 1];
    counts[pixel] = (starts ? 0 : counts[pixel - 1]) + evidence(x, y);
#endif
    sizes[pixel] = 0;
  }
};

/// A GPU joins all rows at once, which would make chains as long as the picture is high. So it joins within
/// bands first, and then, with an item for each band's first row, between them.
struct JoinRuns : Islands {
  static constexpr int kBandRows = 16;

  bool between = false;

  SEAMLINE_INLINE void operator()(int x, int row) const {
    const int y = between ? (row + 1) * kBandRows : row;
    const int pixel = y * width + x;
    const bool follows = x > 0 && joined(x, y, x - 1, y);
    if (!between && follows && x % kLongestRun == 0) unite(pixel, pixel - 1);
    // Two runs need joining only where they first touch.
    if ((between || y % kBandRows != 0) && joined(x, y, x, y - 1) &&
        !(follows && joined(x, y - 1, x - 1, y - 1) && joined(x - 1, y, x - 1, y - 1)))
      unite(pixel, pixel - width);
  }

 private:
  SEAMLINE_INLINE void unite(int a, int b) const {
    a = root(peek(parents[a]));
    b = root(peek(parents[b]));
    while (a != b) {
      const int earlier = a < b ? a : b;
      const int later = a + b - earlier;
      const int held = lower(parents[later], earlier);
      if (held == later) return;
      a = root(held);
      b = root(earlier);
    }
  }
};

struct SizeIslands : Islands {
  SEAMLINE_INLINE void operator()(int x, int y) const {
    const int pixel = y * width + x;
    if (x + 1 < width && !starts_run(x + 1, y)) return;
    int& size = sizes[root(starts_run(x, y) ? pixel : peek(parents[pixel]))];
    // Stopping there keeps the threads from queueing for a large island's count.
    if (peek(size) < least_size) take(size, counts[pixel]);
  }
};

struct EraseIslands : Islands {
  SEAMLINE_INLINE void operator()(int x, int y) const {
    if (sizes[parents[parents[y * width + x]]] < least_size) disparities(x, y) = kNoDisparity;
  }
};

}  // namespace seamline::kernels
