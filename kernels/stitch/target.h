// The picture that a stitch writes.
#pragma once

#include <type_traits>

#include "kernels/stitch/plan.h"

namespace seamline::kernels {

/// A patch's three components, in the order in which they are stored. Cells are pixels unless it is 4:2:0.
template <class Pixels, class Cells>
struct Components {
  Values<Pixels> first;
  Values<Cells> others[2];
};

/// At least 1 where any camera has any weight, and else 0.
template <class Grid>
SEAMLINE_INLINE void find_cover(const Plan& plan, const Grid& grid, Tile tile, Values<Grid>& cover) {
  const Layer* layers = plan.layers + tile.first_layer;
  const bool filled = tile.layer_count == 1 && layers->weights == kNone;
  fill(cover, filled ? 1 : 0);
  for (int n = 0; !filled && n < tile.layer_count; ++n) {
    const std::uint16_t* table = plan.weight_table(layers[n]) + Plan::kFirstEntry<Grid>;
    each(grid, [&](int i) SEAMLINE_LAMBDA { cover[i] = cover[i] + grid.load(table, i); });
  }
}

enum class TargetLayout {
  planar,       ///< Three canvases.
  semi_planar,  ///< Two, when subsampled: the second holds two components in turn.
  packed,       ///< One, when not: three components and alpha.
};

struct Target {
  TargetLayout layout = TargetLayout::planar;
  int sample_bytes = 1;
  float black[3]{};
  Canvas canvases[3]{};

  /// `find_alpha(values)` is called only if the target has alpha.
  template <class Pixels, class Cells, class FindAlpha>
  SEAMLINE_INLINE void store(const Pixels& pixels, const Cells& cells,
                             const Components<Pixels, Cells>& values, const FindAlpha& find_alpha) const {
    sample_bytes == 1 ? store_as<std::uint8_t>(pixels, cells, values, find_alpha)
                      : store_as<std::uint16_t>(pixels, cells, values, find_alpha);
  }

 private:
  template <class Sample, class Pixels, class Cells, class FindAlpha>
  SEAMLINE_INLINE void store_as(const Pixels& pixels, const Cells& cells,
                                const Components<Pixels, Cells>& values, const FindAlpha& find_alpha) const {
    constexpr bool kSubsampled = !std::is_same_v<Pixels, Cells>;
    if constexpr (!kSubsampled) {
      if (layout == TargetLayout::packed) {
        Values<Pixels> alpha;
        find_alpha(alpha);
        pixels.template store<Sample, 4>(canvases[0], [&](int i, int c) SEAMLINE_LAMBDA {
          return c == 0 ? values.first[i] : c == 3 ? alpha[i] : values.others[c == 1 ? 0 : 1][i];
        });
        return;
      }
    }
    pixels.template store<Sample, 1>(canvases[0],
                                     [&](int i, int /*c*/) SEAMLINE_LAMBDA { return values.first[i]; });
    if constexpr (kSubsampled) {
      if (layout == TargetLayout::semi_planar) {
        cells.template store<Sample, 2>(canvases[1],
                                        [&](int i, int c) SEAMLINE_LAMBDA { return values.others[c][i]; });
        return;
      }
    }
    SEAMLINE_UNROLL
    for (int plane = 0; plane < 2; ++plane) {
      cells.template store<Sample, 1>(
          canvases[plane + 1], [&](int i, int /*c*/) SEAMLINE_LAMBDA { return values.others[plane][i]; });
    }
  }
};

}  // namespace seamline::kernels
