// Filters a plane without gathers. The points of a vector lie in a small window, so each of its rows is
// loaded whole and every lane picks its own samples by a shuffle.
#pragma once

#include "compute/device/cpu/lanes.h"
#include "kernels/patch.h"

namespace seamline::cpu::SEAMLINE_ISA {

/// How far below a window's corner the first taps of its points may lie.
inline constexpr int kLastWindowRow = 12;

inline constexpr hn::ScalableTag<std::int8_t> kI8;
using Bytes = hn::Vec<decltype(kI8)>;

/// Slides down a window, and leaves in `kept` each lane's own rows. `first_rows` says, in every byte of a
/// lane, where they start.
template <int kTaps, class NextRow>
SEAMLINE_INLINE void pick_rows(Words (&kept)[kTaps], Words first_rows, int last_row,
                               const NextRow& next_row) {
  Words sliding[kTaps];
#pragma GCC unroll 4
  for (int tap = 0; tap < kTaps; ++tap) kept[tap] = sliding[tap] = next_row();
  Bytes to_go = hn::BitCast(kI8, first_rows);
#pragma GCC unroll 12
  for (int step = 0; step < kLastWindowRow; ++step) {
    if (step == last_row) break;
    const auto further = hn::Gt(to_go, hn::Zero(kI8));
    to_go = hn::SaturatedAdd(to_go, hn::Set(kI8, -1));
#pragma GCC unroll 4
    for (int tap = 0; tap < kTaps; ++tap) {
      sliding[tap] = tap + 1 < kTaps ? sliding[tap + 1] : next_row();
      kept[tap] = hn::BitCast(
          kU32, hn::IfThenElse(further, hn::BitCast(kI8, sliding[tap]), hn::BitCast(kI8, kept[tap])));
    }
  }
}

/// For one vector of points. The low 16 bits of `x` and `y` are the first taps' places in the window, with 8
/// bits of fraction.
template <int kTaps, class Sample>
class WindowFilter {
 public:
  static constexpr int kVectors = 1;
  /// A row's taps fill this many words.
  static constexpr int kWords = (kTaps * sizeof(Sample) + 3) / 4;
  static constexpr int kLastColumn = static_cast<int>(16 / sizeof(Sample)) - kTaps / kWords;

  SEAMLINE_INLINE WindowFilter(Words x, Words y) : first_rows_(whole_samples(y)) {
    const Words column = whole_samples(x);
    picks_ = (sizeof(Sample) == 1 ? column : column + column) + hn::Set(kU32, 0x03020100);
    const Words byte = hn::Set(kU32, 0xFF);
    const Float y_fraction = to_float(y & byte) * (1.0F / 256);
    // Across, the weights are 16-bit pairs that sum to kUnit exactly.
    if constexpr (kTaps == 2) {
      across_[0] = paired(hn::Set(kU32, kUnit) - (x & byte), x & byte);
      down_[1] = y_fraction;
    } else {
      Float weights[4];
      kernels::cubic_weights(to_float(x & byte) * (1.0F / 256), weights);
      const auto whole = [&](int tap)
                             SEAMLINE_LAMBDA { return (weights[tap] * kUnit + 1.5F * kWholeBits).bits(); };
      const Words second = hn::Set(kU32, kUnit) - whole(0) - whole(2) - whole(3);
      across_[0] = paired(whole(0), sizeof(Sample) == 1 ? whole(2) : second);
      across_[1] = paired(sizeof(Sample) == 1 ? second : whole(2), whole(3));
      kernels::cubic_weights(y_fraction, down_);
    }
  }

  SEAMLINE_INLINE void operator()(const std::uint8_t* row, std::ptrdiff_t stride, int last_row,
                                  Float& sample) const {
    Words rows[kTaps];
    pick_rows(rows, first_rows_, last_row, [&]() SEAMLINE_LAMBDA {
      const Words taps = condensed([&](std::ptrdiff_t word) SEAMLINE_LAMBDA {
        return pick_bytes(hn::BitCast(kU32, hn::LoadDup128(kU8, row + 4 * word)), picks_);
      });
      row += stride;
      return taps;
    });
    sample = finish(rows);
  }

  /// One word for a row of taps: themselves if they fit, else their weighted sum.
  template <class Word>
  [[nodiscard]] SEAMLINE_INLINE Words condensed(const Word& word) const {
    if constexpr (kWords == 1) return word(0);
    return weighted(word(0), 0) + weighted(word(1), kWords - 1);
  }

  [[nodiscard]] SEAMLINE_INLINE Float finish(const Words (&rows)[kTaps]) const {
    const auto row = [&](int tap) SEAMLINE_LAMBDA {
      const Words taps = rows[tap];
      if constexpr (kWords == 2) return to_float(taps);
      if constexpr (sizeof(Sample) == 2) return to_float(weighted(taps, 0));
      const Words even = taps & hn::Set(kU32, 0x00FF00FF);
      const Words odd = hn::BitCast(kU32, hn::ShiftRight<8>(hn::BitCast(kU16, taps)));
      return to_float(kTaps == 2 ? weighted(paired(even, odd), 0)
                                 : weighted(even, 0) + weighted(odd, kTaps / 2 - 1));
    };
    Float sum = row(0);
    if constexpr (kTaps == 2) {
      sum = sum + (row(1) - sum) * down_[1];
    } else {
      sum = sum * down_[0] + row(1) * down_[1] + row(2) * down_[2] + row(3) * down_[3];
    }
    if constexpr (sizeof(Sample) == 2) sum = sum + 32768.0F * kUnit;
    return sum * (1 / (kUnit * static_cast<float>(static_cast<Sample>(~0))));
  }

 private:
  static constexpr int kUnit = kTaps == 2 ? 256 : 16384;

  static SEAMLINE_INLINE Words whole_samples(Words places) {
    return pick_bytes(places, repeated(0x01010101, 0x05050505, 0x09090909, 0x0D0D0D0D));
  }

  /// 16-bit samples are lowered by half their range, since the multiplication is signed.
  [[nodiscard]] SEAMLINE_INLINE Words weighted(Words pairs, int half) const {
    if constexpr (sizeof(Sample) == 2) pairs = pairs ^ hn::Set(kU32, 0x80008000);
    auto spare = hn::Zero(kI32);
    const auto sum = hn::ReorderWidenMulAccumulate(kI32, hn::BitCast(kI16, pairs),
                                                   hn::BitCast(kI16, across_[half]), hn::Zero(kI32), spare);
    return hn::BitCast(kU32, hn::RearrangeToOddPlusEven(sum, spare));
  }

  Words first_rows_, picks_;
  Words across_[kTaps / 2];
  Float down_[kTaps];
};

/// Bilinear filtering of bytes fits 16-bit lanes, and so takes two vectors of points, as paired() joins them.
class PairFilter {
 public:
  static constexpr int kVectors = 2;

  SEAMLINE_INLINE PairFilter(Words x, Words y)
      : picks_(whole_samples(x) + hn::Set(kU32, 0x01000100)),
        right_(hn::BitCast(kU16, pick_bytes(x, repeated(0x02020000, 0x06060404, 0x0A0A0808, 0x0E0E0C0C)))),
        left_(hn::Set(kU16, 256) - hn::ShiftRight<8>(right_)),
        y_(hn::BitCast(kU16, y)) {}

  SEAMLINE_INLINE void operator()(const std::uint8_t* row, std::ptrdiff_t stride, int last_row, Float& first,
                                  Float& second) const {
    const auto next_row = [&]() SEAMLINE_LAMBDA {
      const Words pairs = pick_bytes(hn::BitCast(kU32, hn::LoadDup128(kU8, row)), picks_);
      row += stride;
      return pairs;
    };
    Words rows[2];
    pick_rows(rows, whole_samples(hn::BitCast(kU32, y_)), last_row, next_row);
    // A pair is a + 256 b, so modulo 2^16, pair (256 - f) + b 257 f = a (256 - f) + b f.
    const auto across = [&](Shorts pairs)
                            SEAMLINE_LAMBDA { return pairs * left_ + hn::ShiftRight<8>(pairs) * right_; };
    const Shorts above = across(hn::BitCast(kU16, rows[0]));
    const Shorts down = hn::ShiftLeft<8>(y_);
    const Words codes = hn::BitCast(
        kU32, above - hn::MulHigh(above, down) + hn::MulHigh(across(hn::BitCast(kU16, rows[1])), down));
    first = to_float(codes & hn::Set(kU32, 0xFFFF)) * (1.0F / (255 * 256));
    second = to_float(hn::ShiftRight<16>(codes)) * (1.0F / (255 * 256));
  }

 private:
  using Shorts = hn::Vec<decltype(kU16)>;

  static SEAMLINE_INLINE Words whole_samples(Words places) {
    return pick_bytes(places, repeated(0x03030101, 0x07070505, 0x0B0B0909, 0x0F0F0D0D));
  }

  Words picks_;
  Shorts right_, left_, y_;
};

}  // namespace seamline::cpu::SEAMLINE_ISA
