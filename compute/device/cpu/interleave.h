// Moves interleaved samples between memory and lanes. A lane holds a cell: kCount samples that follow one
// another, which travel as 32-bit words. Addresses need no alignment.
#pragma once

#include <concepts>
#include <type_traits>

#include "compute/device/cpu/lanes.h"
#include "kernels/format/strip.h"

// Highway has no saturating packs that stay within 128 bits.
#if HWY_TARGET <= HWY_AVX3
#define SEAMLINE_X86(name) _mm512_##name
#elif HWY_TARGET == HWY_AVX2
#define SEAMLINE_X86(name) _mm256_##name
#endif

namespace seamline::cpu::SEAMLINE_ISA {

/// Moves word i of the vector from word source(i).
template <class Source>
SEAMLINE_INLINE Words reordered(Words words, const Source& source) {
  std::int32_t indices[kLanes];
  kernels::repeat<kLanes>([&](int i) { indices[i] = source(i); });
  return hn::TableLookupLanes(words, hn::SetTableIndices(kU32, indices));
}

/// Three bytes for each word. Reads a whole vector.
SEAMLINE_INLINE Words load_triples(const std::uint8_t* from) {
  const Words blocks = reordered(hn::BitCast(kU32, hn::LoadU(kU8, from)), [](int i) { return i - i / 4; });
  return pick_bytes(blocks, repeated(0x80020100, 0x80050403, 0x80080706, 0x800B0A09));
}

/// The reverse, for the words of two vectors in turn.
SEAMLINE_INLINE void store_triples(Words first, Words second, std::uint8_t* to) {
  alignas(64) std::uint32_t words[2 * kLanes];
  hn::StoreInterleaved2(first, second, kU32, words);
  const auto squeezed = [&](int half) {
    return pick_bytes(hn::Load(kU32, words + half * kLanes),
                      repeated(0x04020100, 0x09080605, 0x0E0D0C0A, 0x80808080));
  };
  // Each half fills three quarters of a vector, and together they fill one and a half.
  const auto source = [](int word) { return word + word / 3; };
  constexpr int kFilled = kLanes / 4 * 3;
  const Words low = reordered(squeezed(0), [&](int i) { return i < kFilled ? source(i) : kLanes - 1; });
  const Words high = reordered(
      squeezed(1), [&](int i) { return source(i < kFilled ? (i + kLanes / 4) % kFilled : i - kFilled); });
  hn::StoreU(hn::BitCast(kU8, hn::IfThenElse(hn::FirstN(kU32, kFilled), low, high)), kU8, to);
  const hn::Half<std::remove_const_t<decltype(kU8)>> half;
  hn::StoreU(hn::LowerHalf(hn::BitCast(kU8, high)), half, to + std::ptrdiff_t{4} * kLanes);
}

template <class Sample, int kCount>
struct Cell {
  static constexpr int kBytes = kCount * sizeof(Sample);
  static constexpr int kWords = (kBytes + 3) / 4;
  static constexpr int kPerWord = kCount / kWords;
  static constexpr int kBits = 8 * sizeof(Sample);
  /// For a cell of less than a word.
  using Narrow = std::conditional_t<kBytes == 1, std::uint8_t, std::uint16_t>;
  using NarrowTag = hn::Rebind<Narrow, std::remove_const_t<decltype(kU32)>>;
};

template <class Sample, int kCount>
requires std::is_arithmetic_v<Sample> SEAMLINE_INLINE kernels::Samples<Float, kCount> load_cells(
    const std::uint8_t* from) {
  using Shape = Cell<Sample, kCount>;
  const auto* address = reinterpret_cast<const std::uint32_t*>(from);
  Words words[Shape::kWords];
  if constexpr (Shape::kBytes < 4) {
    words[0] = hn::PromoteTo(
        kU32, hn::LoadU(typename Shape::NarrowTag(), reinterpret_cast<const Shape::Narrow*>(from)));
  } else if constexpr (Shape::kBytes == 4) {
    words[0] = hn::LoadU(kU32, address);
  } else if constexpr (Shape::kBytes == 6) {
    const Words low = load_triples(from), high = load_triples(from + std::ptrdiff_t{3} * kLanes);
    words[0] = hn::ConcatEven(kU32, high, low);
    words[1] = hn::ConcatOdd(kU32, high, low);
  } else if constexpr (Shape::kWords == 2) {
    hn::LoadInterleaved2(kU32, address, words[0], words[1]);
  } else if constexpr (Shape::kWords == 3) {
    hn::LoadInterleaved3(kU32, address, words[0], words[1], words[2]);
  } else {
    hn::LoadInterleaved4(kU32, address, words[0], words[1], words[2], words[3]);
  }

  kernels::Samples<Float, kCount> samples;
  kernels::repeat<kCount>([&](int i) {
    const int place = i % Shape::kPerWord;
    const Words word = words[i / Shape::kPerWord];
    if constexpr (std::is_same_v<Sample, float>) {
      samples[i] = hn::BitCast(kF32, word);
    } else {
      const Words field = place == 0 ? word : hn::ShiftRightSame(word, place * Shape::kBits);
      samples[i] =
          to_float(place == Shape::kPerWord - 1 ? field : field & hn::Set(kU32, (1U << Shape::kBits) - 1));
    }
  });
  return samples;
}

/// Rounds and clamps kCount samples, and puts them in a word from its low end. The rest of it is undefined.
template <class Sample, int kCount>
SEAMLINE_INLINE Words packed_word(const Float* samples, float top) {
#ifdef SEAMLINE_X86
  const auto whole = [&](int i) { return SEAMLINE_X86(cvtps_epi32)(samples[i % kCount].raw.raw); };
  if constexpr (sizeof(Sample) == 1) {
    const Words bytes{SEAMLINE_X86(packus_epi16)(SEAMLINE_X86(packs_epi32)(whole(0), whole(1)),
                                                 SEAMLINE_X86(packs_epi32)(whole(2), whole(3)))};
    return pick_bytes(bytes, repeated(0x0C080400, 0x0D090501, 0x0E0A0602, 0x0F0B0703));
  } else {
    const Words halves{SEAMLINE_X86(min_epu16)(SEAMLINE_X86(packus_epi32)(whole(0), whole(1)),
                                               hn::Set(kU16, static_cast<std::uint16_t>(top)).raw)};
    return pick_bytes(halves, repeated(0x09080100, 0x0B0A0302, 0x0D0C0504, 0x0F0E0706));
  }
#else
  Words word = hn::Zero(kU32);
  kernels::repeat<kCount>([&](int i) {
    const Words code = (kernels::clamped(samples[i], 0, top) + kWholeBits).bits() ^ Float(kWholeBits).bits();
    word = word | hn::ShiftLeftSame(code, i * 8 * static_cast<int>(sizeof(Sample)));
  });
  return word;
#endif
}

template <class Sample, int kCount>
SEAMLINE_INLINE void store_cells(const kernels::Samples<Float, kCount>& samples, kernels::Codes codes,
                                 std::uint8_t* to) {
  using Shape = Cell<Sample, kCount>;
  Words words[Shape::kWords];
  kernels::repeat<Shape::kWords>([&](int i) {
    if constexpr (std::is_same_v<Sample, float>) {
      words[i] = samples[i].bits();
    } else {
      words[i] = packed_word<Sample, Shape::kPerWord>(&samples[i * Shape::kPerWord], codes.top);
    }
  });
  if constexpr (sizeof(Sample) == 2 && Shape::kWords == 1)
    words[0] = hn::ShiftLeftSame(words[0], codes.shift);

  auto* address = reinterpret_cast<std::uint32_t*>(to);
  if constexpr (Shape::kBytes < 4) {
    const typename Shape::NarrowTag narrow;
    hn::StoreU(hn::TruncateTo(narrow, words[0]), narrow, reinterpret_cast<Shape::Narrow*>(to));
  } else if constexpr (Shape::kBytes == 4) {
    hn::StoreU(words[0], kU32, address);
  } else if constexpr (Shape::kBytes == 6) {
    store_triples(words[0], words[1], to);
  } else if constexpr (Shape::kWords == 2) {
    hn::StoreInterleaved2(words[0], words[1], kU32, address);
  } else if constexpr (Shape::kWords == 3) {
    hn::StoreInterleaved3(words[0], words[1], words[2], kU32, address);
  } else {
    hn::StoreInterleaved4(words[0], words[1], words[2], words[3], kU32, address);
  }
}

}  // namespace seamline::cpu::SEAMLINE_ISA
