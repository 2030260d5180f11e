#pragma once

#include <optional>
#include <vector>

#include "compute/compose/assets.h"
#include "kernels/compose/bake_overlays.h"

namespace seamline {

/// Builds the tables of kernels/compose/bake_overlays.h on a device, and keeps them until their key changes.
/// If only some overlays change, only their tiles are made again.
class OverlayBaker {
 public:
  /// All that the tables depend on.
  struct Key {
    kernels::View<float> view, frame;
    std::vector<kernels::PlacedOverlay> overlays;
    std::vector<std::shared_ptr<const Asset>> pictures;  ///< Which those point into.
    std::optional<kernels::Vec2<float>> cell_origin;     ///< For a 4:2:0 target.
    kernels::ColourMap from_rgb;
    bool operator==(const Key&) const = default;
  };

  explicit OverlayBaker(std::shared_ptr<Device> device) : device_(std::move(device)) {}

  /// Work may be left on the queue.
  void update(Queue& queue, Key key);

  [[nodiscard]] int slot_count() const { return slot_count_; }
  [[nodiscard]] kernels::OverlayTiles tiles() const;

 private:
  using Counts = kernels::ListOverlayTiles::Counts;

  [[nodiscard]] kernels::OverlayScene upload(Queue& queue, const Key& key,
                                             std::span<const kernels::PlacedOverlay> overlays);
  /// With no `slots_in_use`, it starts afresh.
  [[nodiscard]] Counts list_tiles(Queue& queue, const kernels::OverlayScene& scene, int slots_in_use);

  std::shared_ptr<Device> device_;
  Key key_;
  int slot_count_ = 0;
  Buffer<kernels::PlacedOverlay> overlays_;
  Buffer<Counts> counts_;
  Buffer<int> touched_slots_;
  Buffer<int> slot_of_tile_;
  Buffer<kernels::OverlayTiles::Slot> slots_;
  Buffer<std::uint16_t> tables_;
};

[[nodiscard]] Extent tiles_of(Size size);

}  // namespace seamline
