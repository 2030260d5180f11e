// What a second pass over a stitch reads. Beside its patch, each back end offers:
//
//   read_canvas(grid, canvas, Interleaved<Sample, kChannels>{}, put)
//                            The reverse of the grid's store(): calls put(i, channel, sample).
//   colour_at(table, index, codes)
//                            As below, for its lane type.
#pragma once

#include <cstdint>

#include "kernels/portable.h"

namespace seamline::kernels {

template <class Sample, int kChannels>
struct Interleaved {};

/// Red, green, blue and alpha.
struct alignas(8) Texel {
  std::uint16_t codes[4];
};

inline constexpr float kTexelUnit = 65535;

/// The first three codes of the texel at a whole `index`.
SEAMLINE_INLINE void colour_at(const Texel* table, float index, float (&codes)[3]) {
  const Texel texel = table[static_cast<int>(index)];
  SEAMLINE_UNROLL
  for (int c = 0; c < 3; ++c) codes[c] = texel.codes[c];
}

}  // namespace seamline::kernels
