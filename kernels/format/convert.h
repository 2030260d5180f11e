// Converts between integer formats, a pixel at a time.
#pragma once

#include <cstdint>

#include "kernels/shape.h"
#include "kernels/vector.h"

namespace seamline::kernels {

struct Samples {
  std::uint8_t* data = nullptr;
  std::ptrdiff_t stride = 0;
  int step = 0, bytes = 1, shift = 0, shift_x = 0, shift_y = 0;
  float top = 0;

  SEAMLINE_INLINE float read(int x, int y, float absent) const {
    if (data == nullptr) return absent;
    const std::uint8_t* at = data + (y >> shift_y) * stride + (x >> shift_x) * step;
    return static_cast<float>((bytes == 1 ? at[0] : at[0] | at[1] << 8) >> shift);
  }
  SEAMLINE_INLINE void write(int x, int y, float value) const {
    if (data == nullptr || (x & shift_x) != 0 || (y & shift_y) != 0) return;
    std::uint8_t* at = data + (y >> shift_y) * stride + (x >> shift_x) * step;
    const int code = static_cast<int>((value < 0 ? 0 : value > top ? top : value) + 0.5F) << shift;
    at[0] = static_cast<std::uint8_t>(code);
    if (bytes == 2) at[1] = static_cast<std::uint8_t>(code >> 8);
  }
};

struct Convert : ItemKernel {
  Samples from[4], to[4];
  Mat3<float> matrix;
  Vec3<float> from_black, to_black;
  float opaque = 0;

  SEAMLINE_INLINE void operator()(int x, int y) const {
    const Vec3<float> in{from[0].read(x, y, 0), from[1].read(x, y, from_black.y),
                         from[2].read(x, y, from_black.z)};
    const Vec3<float> out = matrix * (in - from_black) + to_black;
    to[0].write(x, y, out.x);
    to[1].write(x, y, out.y);
    to[2].write(x, y, out.z);
    to[3].write(x, y, from[3].read(x, y, opaque) / opaque * to[3].top);
  }
};

}  // namespace seamline::kernels
