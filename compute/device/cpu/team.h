// The CPU's team (kernels/stereo/team.h): the lanes of a vector.
#pragma once

#include <hwy/cache_control.h>

#include <array>
#include <bit>
#include <concepts>
#include <cstring>

#include "compute/device/backend.h"
#include "compute/device/cpu/lanes.h"
#include "kernels/stereo/team.h"

namespace seamline::cpu::SEAMLINE_ISA {

/// Costs of 8 or 16 bits.
template <class T>
struct Costs {
  static constexpr hn::ScalableTag<T> kTag{};
  static constexpr int kLanes = hn::MaxLanes(kTag);
  static constexpr T kGreatest = sizeof(T) == 1 ? 255 : 32767;

  hn::Vec<decltype(kTag)> raw;

  Costs() = default;
  // NOLINTBEGIN(google-explicit-constructor): kernels mix lanes and constants.
  SEAMLINE_INLINE Costs(int value) : raw(hn::Set(kTag, static_cast<T>(value))) {}
  SEAMLINE_INLINE Costs(decltype(raw) vector) : raw(vector) {}
  // NOLINTEND(google-explicit-constructor)

  friend SEAMLINE_INLINE Costs operator+(Costs a, Costs b) { return hn::Add(a.raw, b.raw); }
  friend SEAMLINE_INLINE Costs operator-(Costs a, Costs b) { return hn::Sub(a.raw, b.raw); }
  friend SEAMLINE_INLINE Costs lesser(Costs a, Costs b) { return hn::Min(a.raw, b.raw); }
  friend SEAMLINE_INLINE Costs greater(Costs a, Costs b) { return hn::Max(a.raw, b.raw); }
  /// At least 255 where the sum is.
  friend SEAMLINE_INLINE Costs long_sum(Costs a, Costs b) { return hn::SaturatedAdd(a.raw, b.raw); }
  friend SEAMLINE_INLINE Costs capped_sum(Costs a, Costs b, Costs cap) { return lesser(long_sum(a, b), cap); }
  /// `yes` where a < b.
  friend SEAMLINE_INLINE Costs where_less(Costs a, Costs b, Costs yes, Costs no) {
    return hn::IfThenElse(a.raw < b.raw, yes.raw, no.raw);
  }

  static SEAMLINE_INLINE Costs of_byte(std::uint32_t word, int byte) {
    return hn::TableLookupBytes(hn::BitCast(kTag, hn::Set(kU32, word)), Costs(byte).raw);
  }
  static SEAMLINE_INLINE Costs least(Costs values) { return least_of(values.raw); }

  static SEAMLINE_INLINE Costs from_below(Costs values, int fill) {
    const auto edge = Costs(fill).raw;
#if HWY_TARGET <= HWY_AVX3 && HWY_ARCH_X86
    const decltype(raw) blocks{_mm512_alignr_epi64(values.raw.raw, edge.raw, 6)};
#elif HWY_TARGET == HWY_AVX2
    const auto blocks = hn::ConcatLowerUpper(kTag, values.raw, edge);
#else
    const auto blocks = edge;
#endif
    return hn::CombineShiftRightBytes<16 - sizeof(T)>(kTag, values.raw, blocks);
  }
  static SEAMLINE_INLINE Costs from_above(Costs values, int fill) {
    const auto edge = Costs(fill).raw;
#if HWY_TARGET <= HWY_AVX3 && HWY_ARCH_X86
    const decltype(raw) blocks{_mm512_alignr_epi64(edge.raw, values.raw.raw, 2)};
#elif HWY_TARGET == HWY_AVX2
    const auto blocks = hn::ConcatLowerUpper(kTag, edge, values.raw);
#else
    const auto blocks = edge;
#endif
    return hn::CombineShiftRightBytes<sizeof(T)>(kTag, blocks, values.raw);
  }

  static SEAMLINE_INLINE Costs shifts(int count, int j) {
    return hn::Iota(kTag, 0) * Costs(count).raw + Costs(j).raw;
  }

  static SEAMLINE_INLINE Costs outside(int count, int j, int first, int end) {
    const auto lanes_below = [&](int shift) SEAMLINE_LAMBDA {
      const int lanes = shift <= j ? 0 : (shift - j - 1) / count + 1;
      return hn::FirstN(kTag, lanes < kLanes ? lanes : kLanes);
    };
    return hn::IfThenZeroElse(hn::AndNot(lanes_below(first), lanes_below(end)), Costs(kGreatest).raw);
  }

  /// It spoils the vectors.
  template <bool kBytes>
  static SEAMLINE_INLINE kernels::Winner winner(Costs* vectors, int count) {
    const auto least_in = [&]() SEAMLINE_LAMBDA {
      Costs lanes = vectors[0];
      for (int j = 1; j < count; ++j) lanes = lesser(lanes, vectors[j]);
      return lanes;
    };
    const Costs lanes = least_in();
    const int least = least_of(lanes.raw);
    const auto lane = static_cast<unsigned>(hn::FindKnownFirstTrue(kTag, lanes.raw == Costs(least).raw));
    using Cost __attribute__((may_alias)) = T;
    const auto cost_of = [&](unsigned own_lane, unsigned j) SEAMLINE_LAMBDA -> int {
      return reinterpret_cast<const Cost*>(vectors)[j * kLanes + own_lane];
    };
    const auto cost_at = [&](unsigned shift)
                             SEAMLINE_LAMBDA { return cost_of(shift / count, shift % count); };
    int first = count - 1;
    for (int j = count - 2; j >= 0; --j) first = cost_of(lane, j) == least ? j : first;
    const unsigned shift = lane * count + first;

    const unsigned beside[] = {shift - (shift > 0), shift,
                               shift + (shift + 1 < static_cast<unsigned>(count * kLanes))};
    kernels::Winner found{static_cast<int>(shift), least, cost_at(beside[0]), cost_at(beside[2]), 0};
    // As whole vectors, since loading one just after storing a part of it would stall.
    for (const unsigned own : beside) {
      Costs& vector = vectors[own % count];
      vector = hn::IfThenElse(hn::Iota(kTag, 0) == Costs(own / count).raw, Costs(kGreatest).raw, vector.raw);
    }
    found.runner_up = least_of(least_in().raw);
    return found;
  }

  [[nodiscard]] SEAMLINE_INLINE int lane(int index) const {
    alignas(64) T values[kLanes];
    hn::Store(raw, kTag, values);
    return values[index];
  }

 private:
  template <class Vector>
  static SEAMLINE_INLINE int least_of(Vector values) {
    const hn::DFromV<Vector> tag;
    if constexpr (hn::MaxLanes(tag) * sizeof(T) > 16) {
      const hn::Half<decltype(tag)> half;
      return least_of(hn::Min(hn::LowerHalf(half, values), hn::UpperHalf(half, values)));
    } else {
      const hn::Full128<std::uint16_t> pairs;
      auto wide = hn::BitCast(pairs, values);
      if constexpr (sizeof(T) == 1)
        wide = hn::BitCast(pairs, hn::Min(values, hn::BitCast(tag, hn::ShiftRight<8>(wide))));
#if HWY_ARCH_X86
      return hn::GetLane(decltype(wide){_mm_minpos_epu16(wide.raw)});
#else
      return hn::GetLane(hn::MinOfLanes(pairs, wide));
#endif
    }
  }
};

/// For each value of four bits, its distance from each other.
alignas(64) inline constexpr auto kNibbleDistances = [] {
  std::array<std::uint8_t, 256> distances{};
  for (unsigned i = 0; i < 256; ++i) distances.at(i) = std::popcount(i / 16 ^ i % 16);
  return distances;
}();

struct Team {
  using Narrow = Costs<std::uint8_t>;
  using Wide = Costs<std::int16_t>;

  static constexpr bool kOnGpu = false;
  /// How many steps of a scan are loaded before the first is worked.
  static constexpr int kStepsAhead = 1;

  /// A pile is a plane of bytes for each four bits of the words, which a byte shuffle can look up.
  template <class Word, class WordAt>
  static SEAMLINE_INLINE void deal(const kernels::Rack& rack, int row, const WordAt& word_at) {
    constexpr int kPlanes = 2 * sizeof(Word);
    constexpr int kRun = 64;
    const int count = rack.shifts / Narrow::kLanes;
    const std::ptrdiff_t pitch = rack.places / count + 1;
    for (int first = 0; first < pitch; first += kRun) {
      const int length = pitch - first < kRun ? static_cast<int>(pitch - first) : kRun;
      for (int pile = 0; pile < count; ++pile) {
        std::uint8_t bytes[kRun][sizeof(Word)];
        for (int i = 0; i < kRun; ++i) {
          const Word word = i < length ? word_at((first + i) * count + pile) : 0;
          std::memcpy(bytes[i], &word, sizeof word);
        }
        std::uint8_t planes[kPlanes][kRun];
        for (int i = 0; i < kRun; ++i) {
#pragma GCC unroll 16
          for (int plane = 0; plane < kPlanes; ++plane)
            planes[plane][i] = bytes[i][plane / 2] >> 4 * (plane % 2) & 0xF;
        }
        std::uint8_t* out = rack.row(row) + pile * (kPlanes * pitch) + first;
        for (int plane = 0; plane < kPlanes; ++plane) std::memcpy(out + plane * pitch, planes[plane], length);
      }
    }
  }

  /// The Hamming distances between `word` and the rack's words from `place` + `more` on.
  template <class Word>
  static SEAMLINE_INLINE void distances(Word word, const kernels::Rack& rack, const std::uint8_t* row,
                                        unsigned place, int more, int count, Narrow* found) {
    place += more;
    constexpr int kPlanes = 2 * sizeof(Word);
    constexpr int kTogether = kernels::kShiftStep / Narrow::kLanes < 4 ? 2 : 4;
    const std::ptrdiff_t pitch = static_cast<unsigned>(rack.places) / count + 1;
    for (int first = 0; first < count; first += kTogether) {
      const std::uint8_t* piles[kTogether];
      Narrow sums[kTogether];
#pragma GCC unroll 4
      for (int j = 0; j < kTogether; ++j, ++place) {
        piles[j] = row + place % count * (kPlanes * pitch) + place / count;
        sums[j] = 0;
      }
#pragma GCC unroll 16
      for (int plane = 0; plane < kPlanes; ++plane) {
        const auto table = hn::LoadDup128(kU8, kNibbleDistances.data() + 16 * (word >> 4 * plane & 0xF));
#pragma GCC unroll 4
        for (int j = 0; j < kTogether; ++j) {
          sums[j] = sums[j] + hn::TableLookupBytes(table, hn::LoadU(kU8, piles[j] + plane * pitch));
          // Left to itself, the compiler reorders these sums and spills every term.
          asm("" : "+v"(sums[j].raw.raw));
        }
      }
#pragma GCC unroll 4
      for (int j = 0; j < kTogether; ++j) found[first + j] = sums[j];
    }
  }

  /// Keeps the order of shifts.
  static SEAMLINE_INLINE void widen(const Narrow* narrow, int count, Wide* wide) {
    for (int j = 0; j < count; ++j) {
      const auto pairs = hn::BitCast(kU16, narrow[j].raw);
      wide[j] = hn::BitCast(kI16, pairs & hn::Set(kU16, 0xFF));
      wide[count + j] = hn::BitCast(kI16, hn::ShiftRight<8>(pairs));
    }
  }

  /// A byte for each shift, in an order of the back end's own.
  static SEAMLINE_INLINE void load(const std::uint8_t* bytes, int count, Narrow* vectors) {
    for (int j = 0; j < count; ++j, bytes += Narrow::kLanes) vectors[j] = hn::Load(kU8, bytes);
  }
  /// With kForLater they pass by the cache, and flush() must follow.
  template <bool kForLater>
  static SEAMLINE_INLINE void store(const Narrow* vectors, int count, std::uint8_t* bytes) {
    for (int j = 0; j < count; ++j, bytes += Narrow::kLanes)
      kForLater ? hn::Stream(vectors[j].raw, kU8, bytes) : hn::Store(vectors[j].raw, kU8, bytes);
  }
  static SEAMLINE_INLINE void flush() {
    hwy::FlushStream();
  }
  /// A hint that the costs one `step` after another from `bytes` are wanted soon.
  template <int kSteps>
  static SEAMLINE_INLINE void expect(const std::uint8_t* bytes, int step, int length, int steps_left) {
    const std::uint8_t* later = bytes + std::ptrdiff_t{step} * (steps_left > 16 ? 16 : 1);
    for (int i = 0; i < length; i += 64) __builtin_prefetch(later + i);
  }

  static SEAMLINE_INLINE bool is(int /*team*/) {
    return true;
  }
  static SEAMLINE_INLINE void meet() {}
  /// Stores a value that the whole team has.
  static SEAMLINE_INLINE void lead(std::uint64_t& stored, std::uint64_t value) {
    stored = value;
  }
  /// Calls `visit(wanted, lane, a's value, b's value)`, where all lanes are wanted or only the last.
  template <bool kLast, class Visit>
  static SEAMLINE_INLINE void each_lane(Wide a, Wide b, const Visit& visit) {
    for (int lane = kLast ? Wide::kLanes - 1 : 0; lane < Wide::kLanes; ++lane)
      visit(true, lane, a.lane(lane), b.lane(lane));
  }
};

template <std::derived_from<kernels::ScanKernel> Kernel>
void walk(const Kernel& shared, const Work& work) {
  const Kernel kernel = shared;
  for (int y = work.begin_y; y < work.end_y; ++y) {
    for (int x = work.begin_x; x < work.end_x; ++x) kernel(Team{}, x, y);
  }
}

template <std::derived_from<kernels::ItemKernel> Kernel>
requires std::derived_from<Kernel, kernels::RowKernel>
void walk(const Kernel& shared, const Work& work) {
  // A copy, which the compiler knows that no store can change.
  const Kernel kernel = shared;
  const int end = work.end_x;
  for (int y = work.begin_y; y < work.end_y; ++y) {
    if constexpr (std::derived_from<Kernel, kernels::PixelKernel>) {
#ifndef __clang__
#pragma GCC ivdep
#endif
      for (int x = work.begin_x; x < end; ++x) kernel.to(x, y) = kernel(x, y);
    } else {
      for (int x = work.begin_x; x < end; ++x) kernel(x, y);
    }
  }
}

}  // namespace seamline::cpu::SEAMLINE_ISA
