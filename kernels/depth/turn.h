#pragma once

#include "kernels/shape.h"
#include "kernels/stereo/describe.h"

namespace seamline::kernels {

/// Turns an RGBA picture a quarter turn clockwise, into grey and, if there is a place for it, 8-bit RGBA.
template <class Sample>
struct TurnPicture : RowKernel {
  static constexpr int kBatchWidth = 64;
  static constexpr int kBatchHeight = 64;

  struct alignas(4 * sizeof(Sample)) Pixel {
    Sample r, g, b, a;
  };

  Grid2<const Pixel> from;
  int width = 0;  ///< Of the results.
  Grid2<Sample> grey;
  Grid2<std::uint32_t> colour;

  SEAMLINE_INLINE void operator()(int x, int y) const {
    const Pixel pixel = from(y, width - 1 - x);
    grey(x, y) = static_cast<Sample>((pixel.r * 54U + pixel.g * 183U + pixel.b * 19U + 128U) >> 8U);
    if (colour.data == nullptr) return;
    const auto byte = [](std::uint32_t value) SEAMLINE_LAMBDA { return value >> (8 * sizeof(Sample) - 8); };
    colour(x, y) = byte(pixel.r) | byte(pixel.g) << 8U | byte(pixel.b) << 16U | byte(pixel.a) << 24U;
  }
};

}  // namespace seamline::kernels
