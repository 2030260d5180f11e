// Makes the next level of a plane, for minification.
#pragma once

#include <cstdint>
#include <cstring>

#include "kernels/portable.h"
#include "kernels/shape.h"

namespace seamline::kernels {

/// Averages 2x2 pixels. An item is kItemBytes of a row of the result, whose rows are padded to that.
template <class Sample, int kChannels>
struct Halve : ItemKernel {
  static constexpr int kBatchHeight = 16;
  static constexpr int kItemBytes = 16;

  const std::uint8_t* from = nullptr;
  std::ptrdiff_t from_stride = 0;
  std::uint8_t* to = nullptr;
  std::ptrdiff_t to_stride = 0;

  SEAMLINE_INLINE void operator()(int item, int y) const {
    constexpr int kSamples = kItemBytes / sizeof(Sample);
    const std::uint8_t* first = from + 2 * (y * from_stride + static_cast<std::ptrdiff_t>(item) * kItemBytes);
    const auto upper = load<2 * kSamples>(first);
    const auto lower = load<2 * kSamples>(first + from_stride);
    // Rounding halves up and down on alternate rows keeps the levels from drifting brighter.
    const int rounding = 1 + (y & 1);
    Run<kSamples> result;
#ifdef __CUDACC__
#pragma unroll
#else
// GCC would unroll it first, and then find nothing to vectorise.
#pragma GCC unroll 1
#endif
    for (int pixel = 0; pixel < kSamples / kChannels; ++pixel) {
      SEAMLINE_UNROLL
      for (int channel = 0; channel < kChannels; ++channel) {
        const int left = 2 * pixel * kChannels + channel;
        result.at[pixel * kChannels + channel] = (upper.at[left] + upper.at[left + kChannels] +
                                                  lower.at[left] + lower.at[left + kChannels] + rounding) >>
                                                 2;
      }
    }
    *reinterpret_cast<Run<kSamples>*>(to + y * to_stride + static_cast<std::ptrdiff_t>(item) * kItemBytes) =
        result;
  }

 private:
  template <int kCount>
  struct alignas(kItemBytes) Run {
    Sample at[kCount];
  };

  /// A GPU's pictures are aligned; a decoder's, on the CPU, need not be.
  template <int kCount>
  static SEAMLINE_INLINE Run<kCount> load(const std::uint8_t* bytes) {
#ifdef __CUDA_ARCH__
    return *reinterpret_cast<const Run<kCount>*>(bytes);
#else
    Run<kCount> run;
    std::memcpy(&run, bytes, sizeof run);
    return run;
#endif
  }
};

}  // namespace seamline::kernels
