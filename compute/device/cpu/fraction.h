// The lane type of kernels that work on kernels::Byte: 16-bit fixed point, from -1 to 1. A vector holds
// twice as many as it does floats.
#pragma once

#include "compute/device/cpu/interleave.h"

namespace seamline::cpu::SEAMLINE_ISA {

struct Fraction {
  hn::Vec<decltype(kI16)> raw;

  Fraction() = default;
  // NOLINTBEGIN(google-explicit-constructor): kernels mix lanes and constants as they do plain floats.
  SEAMLINE_INLINE Fraction(float value)
      : raw(hn::Set(
            kI16, static_cast<std::int16_t>(kernels::nearest_whole(kernels::lesser(value * 32768, 32767))))) {
  }
  SEAMLINE_INLINE Fraction(decltype(raw) vector) : raw(vector) {}
  // NOLINTEND(google-explicit-constructor)

  friend SEAMLINE_INLINE Fraction operator+(Fraction a, Fraction b) { return hn::SaturatedAdd(a.raw, b.raw); }
  friend SEAMLINE_INLINE Fraction operator*(Fraction a, Fraction b) {
    return hn::MulFixedPoint15(a.raw, b.raw);
  }
};

template <std::same_as<kernels::Byte> Sample, int kCount>
SEAMLINE_INLINE kernels::Samples<Fraction, kCount> load_cells(const std::uint8_t* from) {
  if constexpr (kCount == 1) {
    const auto codes = hn::PromoteTo(kI16, hn::LoadU(hn::Half<hn::ScalableTag<std::uint8_t>>(), from));
    return {hn::ShiftLeft<8>(codes) ^ hn::SignBit(kI16)};
  } else {
    const auto pairs = hn::BitCast(kI16, hn::LoadU(kU8, from) ^ hn::Set(kU8, 0x80));
    return {hn::ShiftLeft<8>(pairs), pairs & hn::Set(kI16, -256)};
  }
}

/// For a cell of two pixels, with three or four samples each.
template <std::same_as<kernels::Byte> Sample, int kCount>
SEAMLINE_INLINE void store_cells(const kernels::Samples<Fraction, kCount>& samples, kernels::Codes /*codes*/,
                                 std::uint8_t* to) {
  const auto channel = [&](int i) {
    const Fraction first = samples[i] * (1.0F / 64), second = samples[kCount / 2 + i] * (1.0F / 64);
#ifdef SEAMLINE_X86
    const Words halves{SEAMLINE_X86(packus_epi16)(first.raw.raw, second.raw.raw)};
    return hn::BitCast(kU8, pick_bytes(halves, repeated(0x09010800, 0x0B030A02, 0x0D050C04, 0x0F070E06)));
#else
    const auto byte = [](Fraction code) {
      return hn::Min(hn::Max(code.raw, hn::Zero(kI16)), hn::Set(kI16, 255));
    };
    return hn::BitCast(kU8, byte(first) | hn::ShiftLeft<8>(byte(second)));
#endif
  };
  if constexpr (kCount == 6) {
    hn::StoreInterleaved3(channel(0), channel(1), channel(2), kU8, to);
  } else {
    hn::StoreInterleaved4(channel(0), channel(1), channel(2), channel(3), kU8, to);
  }
}

}  // namespace seamline::cpu::SEAMLINE_ISA
