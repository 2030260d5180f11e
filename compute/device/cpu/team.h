// The CPU's team (kernels/stereo/team.h): the lanes of a vector.
#pragma once

#include <hwy/cache_control.h>

#include <array>
#include <bit>
#include <concepts>
#include <cstring>

#include "compute/device/backend.h"
#include "compute/device/cpu/costs.h"
#include "kernels/stereo/team.h"

namespace seamline::cpu::SEAMLINE_ISA {

/// For each value of four bits, its distance from each other.
alignas(64) inline constexpr auto kNibbleDistances = [] {
  std::array<std::uint8_t, 256> distances{};
  for (unsigned i = 0; i < 256; ++i) distances.at(i) = std::popcount(i / 16 ^ i % 16);
  return distances;
}();

struct Team {
  using Narrow = Costs<std::uint8_t>;
  using Wide = Costs<std::int16_t>;
  template <class Lanes, int kMostVectors, bool kBytes>
  using Contest = WinnerQueue<Lanes, kMostVectors, kBytes>;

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
      std::ptrdiff_t offset = 0;
#pragma GCC unroll 16
      for (int plane = 0; plane < kPlanes; ++plane, offset += pitch) {
        // One offset for all the piles, where the compiler would advance a pointer for each.
        asm("" : "+r"(offset));
        const auto table =
            hn::LoadDup128(kU8, kNibbleDistances.data() + (std::rotr(word, 4 * plane - 4) & 0xF0));
#pragma GCC unroll 4
        for (int j = 0; j < kTogether; ++j) {
          sums[j] = sums[j] + hn::TableLookupBytes(table, hn::LoadU(kU8, piles[j] + offset));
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
