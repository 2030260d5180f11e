// The second pass: takes a stitch through the look, lays the overlays on it, and stores it.
#pragma once

#include "kernels/compose/bake_overlays.h"
#include "kernels/compose/look.h"
#include "kernels/stitch/target.h"

namespace seamline::kernels {

struct Composition {
  Plan plan;  ///< The stitch's.
  /// They may be one picture. Without a look they must have one format.
  Target from, to;
  Look look;
  ColourMap to_rgb, from_rgb;  ///< For the look: from the components of `from`, and to those of `to`.
  OverlayTiles overlays;
  int listed = 0;    ///< The extent counts the overlays' slots, not tiles. No other tile changes.
  int straight = 0;  ///< Where there is no picture, alpha alone weighs an overlay, and not its colour too.
};

template <bool kSubsampled>
struct ComposeTiles : Composition, TileKernel {
  template <class Patch>
  SEAMLINE_INLINE void operator()(Patch patch) const {
    int slot = kNone;
    if (listed) {
      slot = patch.tile_x;
      if (!overlays.slots[slot].shows) return;
      patch.tile_x = overlays.slots[slot].tile_x;
      patch.tile_y = overlays.slots[slot].tile_y;
    }
    const int index = patch.tile_y * plan.tiles_across + patch.tile_x;
    if (!listed && overlays.slot_of_tile != nullptr) slot = overlays.slot_of_tile[index];
    const Tile tile = plan.tiles[index];

    const auto pixels = patch.template grid<1>();
    const auto cells = patch.template grid<(kSubsampled ? 2 : 1)>();
    using Pixels = std::remove_const_t<decltype(pixels)>;
    using Cells = std::remove_const_t<decltype(cells)>;
    Components<Pixels, Cells> values;
    Values<Pixels> alpha;
    from.sample_bytes == 1 ? load<std::uint8_t>(pixels, cells, values, alpha)
                           : load<std::uint16_t>(pixels, cells, values, alpha);
    if (from.layout != TargetLayout::packed) find_cover(plan, pixels, tile, alpha);
    if (look.strength > 0) grade(patch, cells, alpha, values);
    if (slot != kNone && overlays.slots[slot].shows) {
      if constexpr (kSubsampled) {
        Values<Cells> cover;
        find_cover(plan, cells, tile, cover);
        lay(cells, slot, cover, [&](int i, const auto& mix) SEAMLINE_LAMBDA {
          mix(1, values.others[0][i]);
          mix(2, values.others[1][i]);
        });
      }
      lay(pixels, slot, alpha, [&](int i, const auto& mix) SEAMLINE_LAMBDA {
        mix(0, values.first[i]);
        if constexpr (!kSubsampled) {
          mix(1, values.others[0][i]);
          mix(2, values.others[1][i]);
        }
      });
    }
    to.store(pixels, cells, values, [&](Values<Pixels>& stored) SEAMLINE_LAMBDA { stored = alpha; });
  }

 private:
  template <class Sample, class Pixels, class Cells>
  SEAMLINE_INLINE void load(const Pixels& pixels, const Cells& cells, Components<Pixels, Cells>& values,
                            Values<Pixels>& alpha) const {
    using Float = typename Pixels::Float;
    const float unit = 1 / (from.canvases[0].top * static_cast<float>(1 << from.canvases[0].shift));
    if constexpr (!kSubsampled) {
      if (from.layout == TargetLayout::packed) {
        read_canvas(
            pixels, from.canvases[0], Interleaved<Sample, 4>{},
            [&](int i, int c, const Float& sample) SEAMLINE_LAMBDA {
              (c == 0 ? values.first : c == 3 ? alpha : values.others[c == 1 ? 0 : 1])[i] = sample * unit;
            });
        return;
      }
    }
    read_canvas(pixels, from.canvases[0], Interleaved<Sample, 1>{},
                [&](int i, int /*c*/, const Float& sample)
                    SEAMLINE_LAMBDA { values.first[i] = sample * unit; });
    if constexpr (kSubsampled) {
      if (from.layout == TargetLayout::semi_planar) {
        read_canvas(cells, from.canvases[1], Interleaved<Sample, 2>{},
                    [&](int i, int c, const Float& sample)
                        SEAMLINE_LAMBDA { values.others[c][i] = sample * unit; });
        return;
      }
    }
    SEAMLINE_UNROLL
    for (int plane = 0; plane < 2; ++plane) {
      read_canvas(cells, from.canvases[plane + 1], Interleaved<Sample, 1>{},
                  [&](int i, int /*c*/, const Float& sample)
                      SEAMLINE_LAMBDA { values.others[plane][i] = sample * unit; });
    }
  }

  /// What no camera covers stays black. A cell's pixels share its chroma, which becomes their mean.
  template <class Patch, class Pixels, class Cells>
  SEAMLINE_INLINE void grade(const Patch& patch, const Cells& cells, const Values<Pixels>& cover,
                             Components<Pixels, Cells>& values) const {
    using Float = typename Pixels::Float;
    const Look own = look;
    Values<Pixels> others[2];
    SEAMLINE_UNROLL
    for (int i = 0; i < Pixels::kRows * Pixels::kColumns; ++i) {
      const auto other = [&](int c) SEAMLINE_LAMBDA {
        if constexpr (kSubsampled) {
          return patch.enlarged(values.others[c], i);
        } else {
          return values.others[c][i];
        }
      };
      const Float stored[3]{values.first[i], other(0), other(1)};
      Float rgb[3]{to_rgb.row(0, stored), to_rgb.row(1, stored), to_rgb.row(2, stored)};
      Float graded[3]{rgb[0], rgb[1], rgb[2]};
      own.apply(graded);
      const Float strength = choose(cover[i] > Float(0.0F), Float(own.strength), Float(0.0F));
      SEAMLINE_UNROLL_SOME
      for (int c = 0; c < 3; ++c) rgb[c] = rgb[c] + (clamped(graded[c], 0, 1) - rgb[c]) * strength;
      values.first[i] = from_rgb.row(0, rgb);
      others[0][i] = from_rgb.row(1, rgb);
      others[1][i] = from_rgb.row(2, rgb);
    }
    SEAMLINE_UNROLL
    for (int c = 0; c < 2; ++c) {
      if constexpr (kSubsampled) {
        each(cells, [&](int i) SEAMLINE_LAMBDA { values.others[c][i] = patch.averaged(others[c], i); });
      } else {
        values.others[c] = others[c];
      }
    }
  }

  /// Calls `visit(i, mix)`, where mix(component, value) lays the overlays on a value. `cover` becomes alpha.
  template <class Grid, class Visit>
  SEAMLINE_INLINE void lay(const Grid& grid, int slot, Values<Grid>& cover, const Visit& visit) const {
    using Float = typename Grid::Float;
    const std::uint16_t* tables = overlays.table(slot, 0) + Plan::kFirstEntry<Grid>;
    each(grid, [&](int i) SEAMLINE_LAMBDA {
      const auto read = [&](int table) SEAMLINE_LAMBDA {
        return grid.load(tables + table * kTableEntries, i) * (1 / kTexelUnit);
      };
      const auto covered = cover[i] > Float(0.0F);
      const Float whole = read(OverlayTiles::kOverNothing);
      const Float alone = straight ? lesser(whole * kTexelUnit, Float(1.0F)) : whole;
      const Float weight = choose(covered, read(OverlayTiles::kOverPicture), alone);
      cover[i] = choose(covered, Float(1.0F), whole);
      visit(i, [&](int component, Float& value)
                   SEAMLINE_LAMBDA { value = value + (read(component) - value) * weight; });
    });
  }
};

}  // namespace seamline::kernels
