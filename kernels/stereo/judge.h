// From winners to disparities: the fraction of a pixel, and whether a match is to be believed.
#pragma once

#include <limits>

#include "kernels/shape.h"
#include "kernels/stereo/describe.h"

namespace seamline::kernels {

inline constexpr float kNoDisparity = std::numeric_limits<float>::infinity();

/// A Grey below this is black.
inline constexpr int kBlack = kGreyStep * 3 / 2 - 32768;

struct ClearClaims : PixelKernel {
  Grid2<std::uint32_t> to;

  SEAMLINE_INLINE std::uint32_t operator()(int /*x*/, int /*y*/) const { return ~0U; }
};

struct Judge : RowKernel {
  Search search;
  Grid2<std::uint64_t> winners;
  Grid2<std::uint32_t> claims;
  Grey greys[2];
  float least_confidence = 0;
  float most_disagreement = 0;
  Grid2<float> disparities;
  Grid2<std::uint8_t> confidences;

  /// Writes the pixel's confidence. False if that is too low, or either picture is a black border there.
  [[nodiscard]] SEAMLINE_INLINE bool is_credible(int x, int y, const Winner& winner, bool has_rival) const {
    const int right = search.right_of(x, winner.shift);
    const bool compared = has_rival && winner.runner_up > 0 && right >= 0 && right < search.width;
    const auto lead = static_cast<float>(winner.runner_up - winner.least);
    const auto runner_up = static_cast<float>(winner.runner_up);
    confidences(x, y) = compared ? (winner.runner_up - winner.least) * 255 / winner.runner_up : 0;
    return compared && lead >= least_confidence * runner_up && !is_black(greys[0], x, y) &&
           !is_black(greys[1], right, y);
  }

 private:
  /// In a run of black as wide as the census, along the row or the column.
  static SEAMLINE_INLINE bool is_black(const Grey& grey, int x, int y) {
    const auto black = [&](int right, int down)
                           SEAMLINE_LAMBDA { return grey(x + right, y + down) < kBlack; };
    if (!black(0, 0)) return false;
    bool across = true;
    bool down = true;
    for (int i = -7; i <= 7; ++i) {
      across &= black(i, 0);
      down &= black(0, i);
    }
    return across || down;
  }
};

/// The census method's last three steps.
struct JudgeCensus : Judge {
  Grid2<std::uint64_t> words[2];
  Grid2<std::uint32_t> finished;

  SEAMLINE_INLINE void operator()(int x, int y) const {
    const Winner winner = Winner::unpacked(winners(x, y));
    disparities(x, y) = kNoDisparity;
    if (!is_credible(x, y, winner, winner.runner_up != Winner::kNoCost)) return;

    const int right = search.right_of(x, winner.shift);
    const std::uint32_t claim = claims(right, y) < finished(right, y) ? claims(right, y) : finished(right, y);
    const int back_shift = static_cast<int>(claim & 0xFFFF);
    const int back_cost = static_cast<int>(claim >> 16);
    const int back_x = x + back_shift - winner.shift;
    if (fabsf(static_cast<float>(back_shift - winner.shift)) > most_disagreement + 1) return;

    auto forth = static_cast<float>(winner.shift);
    auto back = static_cast<float>(back_shift);
    if (winner.shift > search.first_shift(x) && winner.shift + 1 < search.end_shift(x))
      forth += vertex(winner.before, winner.least, winner.after);
    if (back_shift > 0 && back_shift + 1 < search.count && back_x > 0 && back_x + 1 < search.width)
      back += vertex(cost(back_x - 1, y, back_shift - 1), back_cost, cost(back_x + 1, y, back_shift + 1));
    if (fabsf(forth - back) <= most_disagreement)
      disparities(x, y) = (forth + back) / 2 + static_cast<float>(search.least_disparity);
  }

 private:
  /// Of the parabola through three costs.
  static SEAMLINE_INLINE float vertex(int before, int least, int after) {
    const int curvature = before + after - 2 * least;
    return curvature > 0
               ? clamped(static_cast<float>(before - after) / static_cast<float>(2 * curvature), -0.5F, 0.5F)
               : 0;
  }

  /// Mostly the pixel's own winner has it.
  [[nodiscard]] SEAMLINE_INLINE int cost(int x, int y, int shift) const {
    const Winner near = Winner::unpacked(winners(x, y));
    if (shift >= near.shift - 1 && shift <= near.shift + 1)
      return shift < near.shift ? near.before : shift > near.shift ? near.after : near.least;
    int sum = 0;
    for (int down = -2; down <= 2; ++down) {
      const int row = within(y + down, 0, search.height - 1);
      for (int column = x - 2; column <= x + 2; ++column) {
        sum += bits_set(words[0](within(column, 0, search.width - 1), row) ^
                        words[1](within(search.right_of(column, shift), 0, search.width - 1), row));
      }
    }
    return sum;
  }
};

/// Its disparities are whole, for RefineDisparities.
struct JudgeSemiGlobal : Judge {
  Grid2<std::uint32_t> words[2];
  Grid2<std::int32_t> distances;  ///< At one less, at the disparity and at one more, in ten bits each.
  Grid2<std::uint8_t>
      evidence;  ///< 1 where the pixels have detail and match, and not only their surroundings.

  SEAMLINE_INLINE void operator()(int x, int y) const {
    constexpr int kGoodDistance = 9;
    const Winner winner = Winner::unpacked(winners(x, y));
    disparities(x, y) = kNoDisparity;
    evidence(x, y) = 0;
    if (!is_credible(x, y, winner, search.count > 3 || winner.runner_up < 255)) return;
    const int right = search.right_of(x, winner.shift);
    if (fabsf(static_cast<float>(static_cast<int>(claims(right, y) & 0xFFFF) - winner.shift)) >
        most_disagreement)
      return;

    const auto distance = [&](int step) SEAMLINE_LAMBDA {
      return bits_set(words[0](x, y) ^ words[1](within(right - step, 0, search.width - 1), y));
    };
    disparities(x, y) = static_cast<float>(search.least_disparity + winner.shift);
    distances(x, y) = distance(-1) | distance(0) << 10 | distance(1) << 20;
    evidence(x, y) = words[0](x, y) != 0 && distance(0) <= kGoodDistance;
  }
};

}  // namespace seamline::kernels
