// kernels/compose/reading.h for the CPU's patch.
#pragma once

#include "compute/device/cpu/patch.h"
#include "kernels/compose/reading.h"

namespace seamline::cpu::SEAMLINE_ISA {

template <int kStep, class Sample, int kChannels, class Put>
SEAMLINE_INLINE void read_canvas(const Grid<kStep>& grid, const kernels::Canvas& canvas,
                                 kernels::Interleaved<Sample, kChannels> /*samples*/, const Put& put) {
  constexpr int kSide = Grid<kStep>::kSide;
  constexpr int kColumns = Grid<kStep>::kColumns;
  constexpr int kBits = 8 * sizeof(Sample);
  constexpr int kPixelBytes = kChannels * sizeof(Sample);
  constexpr int kPerWord = kPixelBytes == 8 ? 2 : kChannels;
  using Unit = hwy::UnsignedFromSize<(kPixelBytes == 8 ? 4 : kPixelBytes)>;
  const hn::Rebind<Unit, decltype(kU32)> units;
  const std::ptrdiff_t stride = canvas.stride;
  const std::ptrdiff_t units_per_row = stride / static_cast<int>(sizeof(Unit));
  const std::uint8_t* corner =
      canvas.data + (grid.tile_y * kSide + grid.top) * stride + grid.tile_x * kSide * kPixelBytes;
  const auto unpack = [&](Words word, int i, int first) SEAMLINE_LAMBDA {
#pragma GCC unroll 4
    for (int c = 0; c < kPerWord; ++c)
      put(i, first + c, to_float(hn::ShiftRightSame(word, kBits * c) & hn::Set(kU32, (1U << kBits) - 1)));
  };
  kernels::each(grid, [&](int i) SEAMLINE_LAMBDA {
    const auto* block = reinterpret_cast<const Unit*>(corner + i / kColumns * kBlockRows * stride +
                                                      i % kColumns * 4 * kPixelBytes);
    const auto loaded = load_rows(units, block, units_per_row);
    if constexpr (kPixelBytes < 4) {
      unpack(hn::PromoteTo(kU32, loaded), i, 0);
    } else if constexpr (kPixelBytes == 4) {
      unpack(loaded, i, 0);
    } else {
      const Words rest = load_rows(units, block + 4, units_per_row);
      const Words even = hn::InterleaveLower(kU32, loaded, rest);
      const Words odd = hn::InterleaveUpper(kU32, loaded, rest);
      unpack(hn::InterleaveLower(kU32, even, odd), i, 0);
      unpack(hn::InterleaveUpper(kU32, even, odd), i, 2);
    }
  });
}

SEAMLINE_INLINE void colour_at(const kernels::Texel* table, Float index, Float (&codes)[3]) {
  const auto* words = reinterpret_cast<const std::uint32_t*>(table);
  const auto at = hn::ShiftLeft<1>(hn::ConvertTo(kI32, index.raw));
  const Words red_green = hn::GatherIndex(kU32, words, at);
  const Words low = hn::Set(kU32, 0xFFFF);
  codes[0] = to_float(red_green & low);
  codes[1] = to_float(hn::ShiftRight<16>(red_green));
  codes[2] = to_float(hn::GatherIndex(kU32, words + 1, at) & low);
}

}  // namespace seamline::cpu::SEAMLINE_ISA
