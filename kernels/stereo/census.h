// The census method of Humenberger, Engelke and Kubinger: costs summed over 5x5 pixels, and a winner for each
// pixel of both pictures.
#pragma once

#include "kernels/stereo/describe.h"

namespace seamline::kernels {

/// An item is a stretch (x) of a band of rows (y), which it walks with running sums. A cost at (x, shift)
/// belongs to the right pixel that had (x - 1, shift - 1), so the right picture's best so far moves up one
/// shift a step, and is done when it falls off the end.
template <int kShifts>
struct SumCensus : ScanKernel {
  static constexpr int kResidentItems = kShifts == kShiftStep ? 16 : 12;
  static constexpr int rows_for(bool on_gpu) {
    return kShifts == 0 ? 1 : !on_gpu ? 32 : kShifts == kShiftStep ? 3 : 2;
  }
  static constexpr int columns_for(bool on_gpu) { return on_gpu ? 64 : 1 << 20; }

  Search search;
  Grid2<std::uint64_t> left;
  Rack rack;
  Grid2<std::uint64_t> winners;
  /// For right pixels, the cost over the shift: of those left when stretches end, and of those that fall off.
  /// Both start as all ones. The second needs no atomics, round which a GPU would branch.
  Grid2<std::uint32_t> claims, finished;

  template <class Team>
  SEAMLINE_INLINE void operator()(const Team& /*team*/, int stretch, int band) const {
    using Wide = typename Team::Wide;
    constexpr int kRows = rows_for(Team::kOnGpu);
    // The CPU takes a row's columns several at a time, while that row of the rack is in its cache.
    constexpr int kColumns = Team::kOnGpu ? 1 : kShifts > 0 ? 128 * kShiftStep / kShifts : 4;
    const int count = vectors<Wide>();
    const int first = stretch * columns_for(Team::kOnGpu);
    const int end = within(search.width, 0, first + columns_for(Team::kOnGpu));
    const int top = band * kRows;

    Contest<Team> contest;
    Row<Wide> rows[kRows];
    SEAMLINE_UNROLL
    for (Row<Wide>& row : rows) row.start(count);
    for (int left_x = first - (kSide - 1); left_x < end; left_x += kColumns) {
      const int width = kColumns == 1 ? 1 : within(end - left_x, 0, kColumns);
      Column<Team> columns[kColumns];
      SEAMLINE_UNROLL
      for (int r = 0; r < kRows + kSide - 1; ++r) {
        const int y = top + r - (kSide - 1);
        if (!Team::kOnGpu && y >= search.height) break;
        for (int x = left_x; x < left_x + width; ++x) {
          descend(columns[x - left_x], r, x + 2, y + 2);
          if (r >= kSide - 1)
            decide<Team>(contest, rows[r - (kSide - 1)], columns[x - left_x].sums, x, y, x >= first);
        }
      }
    }
    contest.close(count);
    SEAMLINE_UNROLL
    for (int r = 0; r < kRows; ++r) {
      each(count, [&](int j) SEAMLINE_LAMBDA { claim<Team, false>(rows[r], j, end - 1, top + r); });
    }
  }

 private:
  static constexpr int kSide = 5;
  static constexpr int kUnclaimed = 32767;
  template <class Lanes>
  static constexpr int kMostVectors = (kShifts > 0 ? kShifts : kMostShifts) / Lanes::kLanes;

  template <class Team>
  using Contest =
      typename Team::template Contest<typename Team::Wide, kMostVectors<typename Team::Wide>, false>;

  template <class Wide>
  struct Row {
    Wide columns[kSide][kMostVectors<Wide>];
    Wide sums[kMostVectors<Wide>];
    Wide right_costs[kMostVectors<Wide>];
    Wide right_shifts[kMostVectors<Wide>];

    SEAMLINE_INLINE void start(int count) {
      each(count, [&](int j) SEAMLINE_LAMBDA {
        SEAMLINE_UNROLL
        for (auto& column : columns) column[j] = 0;
        sums[j] = right_shifts[j] = 0;
        right_costs[j] = kUnclaimed;
      });
    }
  };

  template <class Team>
  struct Column {
    typename Team::Narrow distances[kSide][kMostVectors<typename Team::Narrow>];
    typename Team::Wide sums[kMostVectors<typename Team::Wide>];
  };

  template <class Lanes>
  [[nodiscard]] SEAMLINE_INLINE int vectors() const {
    return search.vectors<Lanes, kShifts>();
  }
  template <class Visit>
  static SEAMLINE_INLINE void each(int count, const Visit& visit) {
    SEAMLINE_UNROLL
    for (int j = 0; j < count; ++j) visit(j);
  }

  /// Takes a column's window down to its `step`th row, which is y.
  template <class Team>
  SEAMLINE_INLINE void descend(Column<Team>& column, int step, int x, int y) const {
    using Narrow = typename Team::Narrow;
    using Wide = typename Team::Wide;
    // Keeps a change from falling below 0.
    constexpr int kBias = 64;
    const int row = within(y, 0, search.height - 1);
    Narrow changes[kMostVectors<Narrow>];
    Team::distances(left(within(x, 0, search.width - 1), row), rack, rack.row(row), search.place_of(x), 0,
                    vectors<Narrow>(), changes);
    Narrow* leaving = column.distances[step % kSide];
    each(vectors<Narrow>(), [&](int j) SEAMLINE_LAMBDA {
      const Narrow fresh = changes[j];
      changes[j] = step < kSide ? fresh + kBias : fresh + kBias - leaving[j];
      leaving[j] = fresh;
    });
    Wide wide[kMostVectors<Wide>];
    Team::widen(changes, vectors<Narrow>(), wide);
    each(vectors<Wide>(), [&](int j) SEAMLINE_LAMBDA {
      column.sums[j] = (step == 0 ? wide[j] : column.sums[j] + wide[j]) - kBias;
    });
  }

  template <class Team, class Wide>
  SEAMLINE_INLINE void decide(Contest<Team>& contest, Row<Wide>& row, const Wide* column, int x, int y,
                              bool wanted) const {
    const int count = vectors<Wide>();
    Wide* leaving = row.columns[Team::kOnGpu ? 0 : (x + kSide) % kSide];
    Wide costs[kMostVectors<Wide>];
    each(count, [&](int j) SEAMLINE_LAMBDA {
      costs[j] = row.sums[j] = row.sums[j] + column[j] - leaving[j];
      // Registers cannot be indexed, so a GPU moves them along.
      SEAMLINE_UNROLL
      for (int i = 1; Team::kOnGpu && i < kSide; ++i) row.columns[i - 1][j] = row.columns[i][j];
      (Team::kOnGpu ? row.columns[kSide - 1] : leaving)[j] = column[j];
    });
    const int first_shift = search.first_shift(x);
    const int end_shift = wanted ? search.end_shift(x) : 0;
    // A branch would keep a GPU from loading ahead.
    if (Team::kOnGpu || first_shift > 0 || end_shift < count * Wide::kLanes)
      each(count, [&](int j) SEAMLINE_LAMBDA {
        costs[j] = greater(costs[j], Wide::outside(count, j, first_shift, end_shift));
      });
    claim<Team, true>(row, count - 1, x - 1, y);
    Wide best = Wide::from_below(row.right_costs[count - 1], kUnclaimed);
    Wide shift = Wide::from_below(row.right_shifts[count - 1], 0);
    each(count, [&](int j) SEAMLINE_LAMBDA {
      const Wide next_best = row.right_costs[j];
      const Wide next_shift = row.right_shifts[j];
      row.right_shifts[j] = where_less(costs[j], best, Wide::shifts(count, j), shift);
      row.right_costs[j] = lesser(costs[j], best);
      best = next_best;
      shift = next_shift;
    });
    contest.enter(costs, count, wanted && y < search.height, winners, x, y);
  }

  /// Hands in the right pixels that vector j holds after left pixel x: all, or that of the last lane.
  template <class Team, bool kLast, class Wide>
  SEAMLINE_INLINE void claim(const Row<Wide>& row, int j, int x, int y) const {
    Team::template each_lane<kLast>(row.right_costs[j], row.right_shifts[j],
                                    [&](bool mine, int lane, int cost, int shift) SEAMLINE_LAMBDA {
                                      const bool counts = mine & (cost != kUnclaimed) & (y < search.height);
                                      const int right = search.right_of(x, lane * vectors<Wide>() + j);
                                      if (kLast && counts) finished(right, y) = cost << 16 | shift;
                                      if (!kLast && counts) lower_own(claims(right, y), cost << 16 | shift);
                                    });
  }
};

}  // namespace seamline::kernels
