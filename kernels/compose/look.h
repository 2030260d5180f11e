// A colour look: a curve for each channel, a cube, or the first and then the second.
#pragma once

#include "kernels/compose/reading.h"
#include "kernels/lane.h"

namespace seamline::kernels {

/// out = gain * in + offset
struct Ramp {
  float gain = 1, offset = 0;
};

struct ColourTable {
  const Texel* entries = nullptr;  ///< Null for no table. In a cube, red changes fastest.
  int size = 0;                    ///< Along each axis; at least 2.
  Ramp place[3];                   ///< From each channel to a place among the entries.
  Ramp value;                      ///< From codes.

  template <class Float>
  SEAMLINE_INLINE void apply_curves(Float (&rgb)[3]) const {
    SEAMLINE_UNROLL_SOME
    for (int c = 0; c < 3; ++c) {
      Float fraction;
      const Float entry = locate(rgb[c], c, fraction);
      Float below[3];
      Float above[3];
      colour_at(entries, entry, below);
      colour_at(entries + 1, entry, above);
      rgb[c] = (below[c] + (above[c] - below[c]) * fraction) * value.gain + value.offset;
    }
  }

  /// Tetrahedral: from a cell's darkest corner to its lightest, along the axes in order of their fractions.
  template <class Float>
  SEAMLINE_INLINE void apply_cube(Float (&rgb)[3]) const {
    const auto side = static_cast<float>(size);
    const Float red_step = 1.0F;
    const Float green_step = side;
    const Float blue_step = side * side;
    Float r;
    Float g;
    Float b;
    const Float darkest =
        locate(rgb[0], 0, r) + locate(rgb[1], 1, g) * green_step + locate(rgb[2], 2, b) * blue_step;
    const Float lightest = darkest + (1 + side + side * side);
    const Float first =
        choose(r > g, choose(r > b, red_step, blue_step), choose(g > b, green_step, blue_step));
    const Float last =
        choose(r > g, choose(g > b, blue_step, green_step), choose(r > b, blue_step, red_step));
    const Float most = greater(r, greater(g, b));
    const Float least = lesser(r, lesser(g, b));
    const Float middle = r + g + b - most - least;
    Float corners[4][3];
    colour_at(entries, darkest, corners[0]);
    colour_at(entries, darkest + first, corners[1]);
    colour_at(entries, lightest - last, corners[2]);
    colour_at(entries, lightest, corners[3]);
    SEAMLINE_UNROLL_SOME
    for (int c = 0; c < 3; ++c) {
      const Float code = corners[0][c] * (1.0F - most) + corners[1][c] * (most - middle) +
                         corners[2][c] * (middle - least) + corners[3][c] * least;
      rgb[c] = code * value.gain + value.offset;
    }
  }

 private:
  /// The entry at or before a channel's value, and never the last.
  template <class Float>
  SEAMLINE_INLINE Float locate(const Float& channel, int c, Float& fraction) const {
    const auto end = static_cast<float>(size - 1);
    const Float at = clamped(channel * place[c].gain + place[c].offset, 0, end);
    const Float entry = lesser(whole_part(at), Float(end - 1));
    fraction = at - entry;
    return entry;
  }
};

struct Look {
  ColourTable curves, cube;
  float strength = 0;  ///< 0 for no look.

  template <class Float>
  SEAMLINE_INLINE void apply(Float (&rgb)[3]) const {
    if (curves.entries != nullptr) curves.apply_curves(rgb);
    if (cube.entries != nullptr) cube.apply_cube(rgb);
  }
};

}  // namespace seamline::kernels
