#include "compute/compose/overlay_baker.h"

#include <algorithm>

#include "compute/device/launch.h"
#include "compute/stitch/planner.h"

namespace seamline {

Extent tiles_of(Size size) {
  return {(size.width - 1) / kernels::kTileSize + 1, (size.height - 1) / kernels::kTileSize + 1};
}

kernels::OverlayTiles OverlayBaker::tiles() const {
  if (slot_count_ == 0) return {};
  return {slot_of_tile_.data(), slots_.data(), tables_.data()};
}

void OverlayBaker::update(Queue& queue, Key key) {
  if (key == key_) return;
  // A failure below leaves no tables.
  key_ = {};
  slot_count_ = 0;
  if (key.overlays.empty()) return;

  const Extent extent = tiles_of({key.view.width, key.view.height});
  const std::size_t tile_count = static_cast<std::size_t>(extent.width) * extent.height;
  overlays_.assign(*device_, queue, key.overlays);
  slot_of_tile_.reserve(*device_, tile_count);
  slots_.reserve(*device_, tile_count);
  counter_.reserve(*device_, 1);
  queue.zero(counter_.data(), sizeof(int));
  const kernels::OverlayScene scene{key.view, key.frame, static_cast<float>(node_reach(key.view)),
                                    overlays_.data(), static_cast<int>(key.overlays.size())};
  launch(queue,
         kernels::ListOverlayTiles{.scene = scene,
                                   .tiles = {slot_of_tile_.data(), slots_.data()},
                                   .tiles_across = extent.width,
                                   .slot_count = counter_.data()},
         extent);
  int count = 0;
  queue.copy(counter_.data(), &count, sizeof count);
  queue.wait();

  tables_.reserve(*device_, std::size_t{kernels::OverlayTiles::kTables} * kernels::kTableEntries * count);
  slot_count_ = count;
  constexpr int kMostRows = 65535;  // Of a CUDA grid.
  for (int first = 0; first < count; first += kMostRows) {
    launch(queue,
           kernels::BakeOverlays{.scene = scene,
                                 .tiles = tiles(),
                                 .cell_origin = key.cell_origin.value_or(kernels::Vec2<float>{}),
                                 .from_rgb = key.from_rgb,
                                 .first_slot = first},
           {key.cell_origin ? kernels::kTableEntries : kernels::kTilePixels,
            std::min(count - first, kMostRows)});
  }
  key_ = std::move(key);
}

}  // namespace seamline
