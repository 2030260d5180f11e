// Flattens the overlays into tables for the tiles that they touch. The tables hold until an overlay or the
// output's own view changes: the rig may turn beneath them.
#pragma once

#include "kernels/compose/overlay.h"
#include "kernels/stitch/plan.h"

namespace seamline::kernels {

/// A map from three values to three.
struct ColourMap {
  float rows[3][4]{};  ///< The last column is an offset.
  bool operator==(const ColourMap&) const = default;

  template <class Float>
  [[nodiscard]] SEAMLINE_INLINE Float row(int r, const Float (&in)[3]) const {
    return in[0] * rows[r][0] + (in[1] * rows[r][1] + (in[2] * rows[r][2] + rows[r][3]));
  }
};

/// Each touched tile has a slot, with these tables of 16-bit codes: the target's three components, not
/// premultiplied, then their weight over a camera's picture, and their weight where there is none.
struct OverlayTiles {
  static constexpr int kOverPicture = 3;
  static constexpr int kOverNothing = 4;
  static constexpr int kTables = 5;

  struct Slot {
    int tile_x, tile_y;
    int shows;  ///< 0 if all of it came out transparent.
  };

  int* slot_of_tile = nullptr;  ///< kNone for a tile without one. Null if there are no overlays.
  Slot* slots = nullptr;
  std::uint16_t* tables = nullptr;

  [[nodiscard]] SEAMLINE_INLINE std::uint16_t* table(int slot, int which) const {
    return tables + (static_cast<std::ptrdiff_t>(slot) * kTables + which) * kTableEntries;
  }
};

struct OverlayScene {
  View<float> view;  ///< Its directions are the panorama's, and so are the frame's.
  View<float> frame;
  float node_reach = 0;  ///< As for the plan's tiles.
  const PlacedOverlay* overlays = nullptr;
  int count = 0;

  /// Sets `inside` if the projection has a direction there.
  [[nodiscard]] SEAMLINE_INLINE Spot spot(Vec2<float> pixel, bool& inside) const {
    Spot result{pixel, {}};
    inside = view_direction(view, pixel, result.direction);
    return result;
  }
};

/// Finds the tiles that the scene's overlays touch, and gives a slot to any that has none. An item is a tile.
struct ListOverlayTiles : ItemKernel {
  static constexpr int kBatchHeight = 1;

  OverlayScene scene;
  OverlayTiles tiles;
  int tiles_across = 0;
  int afresh = 0;  ///< No tile has a slot yet.
  struct Counts {
    int slots, touched;
  };
  Counts* counts = nullptr;
  int* touched_slots = nullptr;

  SEAMLINE_INLINE void operator()(int tile_x, int tile_y) const {
    const auto node = [](int tile, int i, int side) SEAMLINE_LAMBDA {
      return lesser(static_cast<float>(tile * kTileSize) + static_cast<float>(i) * kTileMiddle,
                    static_cast<float>(side - 1));
    };
    bool touched = false;
    for (int i = 0; i < 9 && !touched; ++i) {
      bool inside = false;
      const Spot spot =
          scene.spot({node(tile_x, i % 3, scene.view.width), node(tile_y, i / 3, scene.view.height)}, inside);
      // The margins take in the softened edges.
      for (int n = 0; n < scene.count && !touched; ++n)
        touched = scene.overlays[n].is_near(spot, 1.2F * scene.node_reach, kTileMiddle / 2 + 2);
    }
    int& slot = tiles.slot_of_tile[tile_y * tiles_across + tile_x];
    if (afresh) slot = kNone;
    if (!touched) return;
    if (slot == kNone) slot = take(counts->slots, 1);
    tiles.slots[slot] = {tile_x, tile_y, 0};
    touched_slots[take(counts->touched, 1)] = slot;
  }
};

/// Items are a table's entries across, and the listed slots down.
struct BakeOverlays : ItemKernel {
  static constexpr int kBatchWidth = kTableEntries;

  OverlayScene scene;
  OverlayTiles tiles;
  Vec2<float> cell_origin;
  ColourMap from_rgb;
  const int* listed_slots = nullptr;

  SEAMLINE_INLINE void operator()(int entry, int row) const {
    const int slot = listed_slots[row];
    OverlayTiles::Slot& own = tiles.slots[slot];
    const bool cell = entry >= kTilePixels;
    const int size = cell ? 2 : 1;
    const int index = entry % kTilePixels;
    const int across = cell ? kTileSize / 2 : kTileSize;
    const int x = own.tile_x * kTileSize + index % across * size;
    const int y = own.tile_y * kTileSize + index / across * size;
    Vec2<float> pixel{static_cast<float>(x), static_cast<float>(y)};
    if (cell) pixel = pixel + cell_origin;

    float values[OverlayTiles::kTables]{};
    flatten(pixel, static_cast<float>(size), values);
    const float alpha = values[OverlayTiles::kOverPicture];
    if (alpha > 0) {
      const float rgb[3]{values[0] / alpha, values[1] / alpha, values[2] / alpha};
      SEAMLINE_UNROLL_SOME
      for (int c = 0; c < 3; ++c) values[c] = from_rgb.row(c, rgb);
      own.shows = 1;  // Every item that writes here writes the same.
    }
    SEAMLINE_UNROLL_SOME
    for (int i = 0; i < OverlayTiles::kTables; ++i)
      tiles.table(slot, i)[entry] = static_cast<std::uint16_t>(rintf(clamped(values[i], 0, 1) * kTexelUnit));
  }

 private:
  /// Gives premultiplied RGB and the two weights, for a sample that is `size` pixels a side.
  SEAMLINE_INLINE void flatten(Vec2<float> pixel, float size, float (&values)[OverlayTiles::kTables]) const {
    bool inside = false;
    Spot spots[3]{scene.spot(pixel, inside)};
    Vec2<float> steps;
    for (int n = 0; n < scene.count; ++n) {
      const PlacedOverlay& overlay = scene.overlays[n];
      if (!inside && overlay.surface != Surface::output) continue;
      if (!overlay.is_near(spots[0], scene.node_reach / 5, 2)) continue;
      if (steps.x == 0) {
        steps = {step_from(pixel, {1, 0}), step_from(pixel, {0, 1})};
        bool ignored = false;
        spots[1] = scene.spot({pixel.x + steps.x, pixel.y}, ignored);
        spots[2] = scene.spot({pixel.x, pixel.y + steps.y}, ignored);
      }
      const Paint paint = overlay.paint(scene.frame, spots, steps * (1 / size));
      const float alpha = paint.channels[3];
      if (!(alpha > 0)) continue;
      SEAMLINE_UNROLL_SOME
      for (int c = 0; c < 4; ++c) values[c] = paint.channels[c] + values[c] * (1 - alpha);
      // With nothing to blend with, an overlay is taken whole. Against its peak, its edges stay smooth.
      const float whole = alpha / paint.peak;
      values[OverlayTiles::kOverNothing] = whole + values[OverlayTiles::kOverNothing] * (1 - whole);
    }
  }

  /// A short step, in pixels, that stays on one face of a cube.
  [[nodiscard]] SEAMLINE_INLINE float step_from(Vec2<float> pixel, Vec2<float> way) const {
    constexpr float kStep = 0.375F;
    const View<float>& view = scene.view;
    const bool leaves = is_cube(view.projection) &&
                        cube_point(view, pixel + way * kStep).face != cube_point(view, pixel).face;
    return leaves ? -kStep : kStep;
  }
};

}  // namespace seamline::kernels
