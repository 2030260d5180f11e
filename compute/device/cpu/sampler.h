// Filters a plane at a vector's worth of nearby points, without gathers. The points of one vector lie in
// a small window, so each of its rows is loaded whole and every lane picks its own samples by a shuffle.
#pragma once

#include "compute/device/cpu/lanes.h"
#include "kernels/patch.h"

namespace seamline::cpu::SEAMLINE_ISA {

/// Two 16-bit numbers from one lane.
struct Pair {
  int x, y;
};

/// Combines the lanes' 16-bit pairs with `combine`, and leaves the result in every lane.
template <class Vector, class Combine>
SEAMLINE_INLINE Vector across_lanes(Vector pairs, const Combine& combine) {
  const hn::DFromV<Vector> tag;
  const auto with = [&](auto other) SEAMLINE_LAMBDA { pairs = combine(pairs, hn::BitCast(tag, other)); };
  with(hn::Shuffle2301(hn::BitCast(kU32, pairs)));
  with(hn::Shuffle1032(hn::BitCast(kU32, pairs)));
  if constexpr (hn::MaxLanes(tag) >= 16) with(hn::SwapAdjacentBlocks(pairs));
  if constexpr (hn::MaxLanes(tag) >= 32) with(hn::ReverseBlocks(tag, pairs));
  return pairs;
}

SEAMLINE_INLINE Pair largest_pair(Words pairs) {
  const auto largest =
      across_lanes(hn::BitCast(kU16, pairs), [](auto a, auto b) SEAMLINE_LAMBDA { return hn::Max(a, b); });
  const std::uint32_t word = hn::GetLane(hn::BitCast(kU32, largest));
  return {static_cast<int>(word & 0xFFFF), static_cast<int>(word >> 16)};
}

/// A filter's weights for one vector of points. Across, they are 16-bit pairs that sum to kUnit exactly.
template <int kTaps>
struct Filter {
  static constexpr int kUnit = kTaps == 2 ? 256 : 16384;
  Words across[kTaps / 2];
  Float down[kTaps];

  /// The low byte of each lane is the fraction of a sample.
  SEAMLINE_INLINE Filter(Words x, Words y) {
    const Words byte = hn::Set(kU32, 0xFF);
    const Float y_fraction = to_float(y & byte) * (1.0F / 256);
    if constexpr (kTaps == 2) {
      across[0] = paired(hn::Set(kU32, kUnit) - (x & byte), x & byte);
      down[1] = y_fraction;
    } else {
      Float weights[4];
      kernels::cubic_weights(to_float(x & byte) * (1.0F / 256), weights);
      const auto whole = [&](int tap)
                             SEAMLINE_LAMBDA { return (weights[tap] * kUnit + 1.5F * kWholeBits).bits(); };
      across[0] = paired(whole(0), hn::Set(kU32, kUnit) - whole(0) - whole(2) - whole(3));
      across[1] = paired(whole(2), whole(3));
      kernels::cubic_weights(y_fraction, down);
    }
  }

  /// Filters one row, given each lane's samples as pairs(0) and, for a cubic, pairs(1). 16-bit samples
  /// are lowered by half their range, since the multiplication is signed.
  template <class Sample, class Pairs>
  [[nodiscard]] SEAMLINE_INLINE auto row(const Pairs& pairs) const {
    auto sum = hn::Zero(kI32);
    auto spare = hn::Zero(kI32);
    for (int half = 0; half < kTaps / 2; ++half) {
      const Words samples = sizeof(Sample) == 2 ? pairs(half) ^ hn::Set(kU32, 0x80008000) : pairs(half);
      sum = hn::ReorderWidenMulAccumulate(kI32, hn::BitCast(kI16, samples), hn::BitCast(kI16, across[half]),
                                          sum, spare);
    }
    return hn::RearrangeToOddPlusEven(sum, spare);
  }

  /// In codes times kUnit.
  template <class Sample, class Row>
  [[nodiscard]] SEAMLINE_INLINE Float column(const Row (&rows)[kTaps]) const {
    Float sum = to_float(rows[0]);
    if constexpr (kTaps == 2) {
      sum = sum + to_float(rows[1] - rows[0]) * down[1];
    } else {
      sum = sum * down[0] + to_float(rows[1]) * down[1] + to_float(rows[2]) * down[2] +
            to_float(rows[3]) * down[3];
    }
    return sizeof(Sample) == 2 ? sum + 32768.0F * kUnit : sum;
  }
};

template <int kTaps, class Sample, int kPlanes>
class Sampler {
 public:
  /// Values::at of `count` points and of each plane's sums. Successive runs of `columns` points are rows.
  struct Batch {
    const Float* x;
    const Float* y;
    Float* sums[kPlanes];
    int count, columns;
  };

  SEAMLINE_INLINE Sampler(const kernels::Planes& planes, kernels::Vec2<float> nudge, float share)
      : planes_(planes),
        scale_{planes.scale.x * 256, planes.scale.y * 256},
        offset_{first_tap(nudge.x * planes.scale.x + planes.offset.x),
                first_tap(nudge.y * planes.scale.y + planes.offset.y)},
        share_(share / (Filter<kTaps>::kUnit * static_cast<float>(static_cast<Sample>(~0)))) {}

  __attribute__((noinline)) static void run(const Sampler self, const Batch batch) {
    Words places[kMostVectors];  // Of each lane's first tap in its vector's window.
    std::uint32_t windows[kMostVectors];
    auto farthest = hn::Zero(kU16);
    for (int i = 0; i < batch.count; ++i) {
      const auto corner = hn::OddEven(hn::BitCast(kI16, hn::ShiftLeft<8>(self.fixed_y(batch.y[i]))),
                                      hn::BitCast(kI16, hn::ShiftRight<8>(self.fixed_x(batch.x[i]))));
      const auto window = across_lanes(corner, [](auto a, auto b) SEAMLINE_LAMBDA { return hn::Min(a, b); });
      places[i] = hn::BitCast(kU32, corner - window);
      windows[i] = hn::GetLane(hn::BitCast(kU32, window));
      farthest = hn::Max(farthest, hn::BitCast(kU16, places[i]));
    }
    // One window height for the whole batch keeps the loop over rows predictable.
    const Pair reach = largest_pair(hn::BitCast(kU32, farthest));
    const Pair room = self.room_for(reach);
    const Pair left = corner_of(windows[0]);
    const Pair right = corner_of(windows[batch.columns - 1]);
    const Pair ahead{(right.x - left.x) * 2, (right.y - left.y) * 2};

    for (int i = 0; i < batch.count; ++i) {
      const Pair window = corner_of(windows[i]);
      int last_row = reach.y;
      if (window.x >= room.x || window.y >= room.y) [[unlikely]] {
        const Pair own_reach = largest_pair(places[i]);
        const Pair own_room = self.room_for(own_reach);
        if (window.x >= own_room.x || window.y >= own_room.y) {
          self.sample_clamped(batch, i);
          continue;
        }
        last_row = own_reach.y;
      }
      const Filter<kTaps> filter(self.fixed_x(batch.x[i]), self.fixed_y(batch.y[i]));
      for (int plane = 0; plane < kPlanes; ++plane) {
        const std::ptrdiff_t stride = self.planes_.strides[plane];
        const std::uint8_t* first = self.planes_.data[plane] + window.y * stride + window.x * kBytes;
        __builtin_prefetch(first + (ahead.y + ((i + (i >> 3)) & 3)) * stride + ahead.x * kBytes);
        Float& sum = batch.sums[plane][i];
        sum = sum + filter_window(filter, first, stride, places[i], last_row) * self.share_;
      }
    }
  }

 private:
  static constexpr int kBytes = sizeof(Sample);
  static constexpr int kMostVectors = kernels::kTilePixels / kLanes;
  static constexpr int kTallestWindow = 16;

  /// Positions are fixed point, with 8 bits of fraction, in the low bits of a float. One left of or above
  /// the plane reads as 32768 or more.
  static SEAMLINE_INLINE float first_tap(float offset) {
    return (offset - (kTaps / 2 - 1)) * 256 + kWholeBits;
  }
  [[nodiscard]] SEAMLINE_INLINE Words fixed_x(Float x) const { return (x * scale_.x + offset_.x).bits(); }
  [[nodiscard]] SEAMLINE_INLINE Words fixed_y(Float y) const { return (y * scale_.y + offset_.y).bits(); }
  static SEAMLINE_INLINE Pair corner_of(std::uint32_t window) {
    return {static_cast<int>(window & 0xFFFF), static_cast<int>(window >> 16)};
  }

  /// A window whose lanes lie up to `reach` from its corner must have that corner below this.
  [[nodiscard]] SEAMLINE_INLINE Pair room_for(Pair reach) const {
    if ((reach.x + 2) * kBytes > 16 || reach.y >= kTallestWindow) return {0, 0};
    return {planes_.width - reach.x - kTaps + 1, planes_.height - reach.y - kTaps + 1};
  }

  static SEAMLINE_INLINE Float filter_window(const Filter<kTaps>& filter, const std::uint8_t* row,
                                             std::ptrdiff_t stride, Words place, int last_row) {
    const Words column = pick_bytes(place, repeated(0, 0x04040404, 0x08080808, 0x0C0C0C0C));
    const Words picks =
        kBytes == 1 ? column + hn::Set(kU32, 0x80018000) : column + column + hn::Set(kU32, 0x03020100);
    const auto next_row = [&]() SEAMLINE_LAMBDA {
      const auto sum = filter.template row<Sample>([&](int half) SEAMLINE_LAMBDA {
        return pick_bytes(hn::BitCast(kU32, hn::LoadDup128(kU8, row + 2 * half * kBytes)), picks);
      });
      row += stride;
      return sum;
    };
    // Slide down the window; each lane keeps the rows that start at or above its own first row.
    decltype(next_row()) sliding[kTaps];
    decltype(next_row()) kept[kTaps];
#pragma GCC unroll 4
    for (int tap = 0; tap < kTaps; ++tap) kept[tap] = sliding[tap] = next_row();
    auto rows_to_go = hn::BitCast(kI32, hn::ShiftRight<16>(place));
    for (int step = 0; step < last_row; ++step) {
      const auto lower = hn::Gt(rows_to_go, hn::Zero(kI32));
      rows_to_go = rows_to_go - hn::Set(kI32, 1);
#pragma GCC unroll 4
      for (int tap = 0; tap < kTaps; ++tap) {
        sliding[tap] = tap + 1 < kTaps ? sliding[tap + 1] : next_row();
        kept[tap] = hn::IfThenElse(lower, sliding[tap], kept[tap]);
      }
    }
    return filter.template column<Sample>(kept);
  }

  /// For a vector at the plane's edge, or too spread out for one window.
  __attribute__((noinline)) void sample_clamped(const Batch& batch, int i) const {
    // Two samples past the edge, clamping has made every tap the same.
    const auto near = [](Float fixed, int size) SEAMLINE_LAMBDA {
      return kernels::clamped(fixed, -4 * 256, static_cast<float>(size) * 256);
    };
    const auto x = hn::NearestInt(near(batch.x[i] * scale_.x + (offset_.x - kWholeBits), planes_.width).raw);
    const auto y = hn::NearestInt(near(batch.y[i] * scale_.y + (offset_.y - kWholeBits), planes_.height).raw);
    alignas(64) std::int32_t columns[kTaps][kLanes];
    alignas(64) std::int32_t lines[kTaps][kLanes];
    for (int tap = 0; tap < kTaps; ++tap) {
      const auto inside = [&](auto fixed, int size) SEAMLINE_LAMBDA {
        return hn::Clamp(hn::ShiftRight<8>(fixed) + hn::Set(kI32, tap), hn::Zero(kI32),
                         hn::Set(kI32, size - 1));
      };
      hn::Store(inside(x, planes_.width), kI32, columns[tap]);
      hn::Store(inside(y, planes_.height), kI32, lines[tap]);
    }
    const Filter<kTaps> filter(hn::BitCast(kU32, x), hn::BitCast(kU32, y));
    for (int plane = 0; plane < kPlanes; ++plane) {
      alignas(64) std::uint32_t pairs[kTaps][kTaps / 2][kLanes];
      for (int lane = 0; lane < kLanes; ++lane) {
        for (int tap = 0; tap < kTaps; ++tap) {
          const auto* row = reinterpret_cast<const Sample*>(
              planes_.data[plane] + static_cast<std::ptrdiff_t>(lines[tap][lane]) * planes_.strides[plane]);
          for (int half = 0; half < kTaps / 2; ++half) {
            pairs[tap][half][lane] = row[columns[2 * half][lane]] |
                                     static_cast<std::uint32_t>(row[columns[2 * half + 1][lane]]) << 16;
          }
        }
      }
      hn::Vec<decltype(kI32)> rows[kTaps];
      for (int tap = 0; tap < kTaps; ++tap) {
        rows[tap] = filter.template row<Sample>(
            [&](int half) SEAMLINE_LAMBDA { return hn::Load(kU32, pairs[tap][half]); });
      }
      batch.sums[plane][i] = batch.sums[plane][i] + filter.template column<Sample>(rows) * share_;
    }
  }

  kernels::Planes planes_;
  kernels::Vec2<float> scale_, offset_;
  float share_;
};

}  // namespace seamline::cpu::SEAMLINE_ISA
