#pragma once

#include <optional>
#include <span>

#include "compute/core/project.h"
#include "compute/device/buffer.h"
#include "compute/stitch/mattes.h"
#include "kernels/stitch/list_layers.h"

namespace seamline {

/// A camera that takes part in a stitch, with what its footage means for the plan.
struct Participant {
  int camera = 0;  ///< In the project.
  /// As in kernels::PlannedCamera.
  std::array<kernels::Vec2<float>, 2> density;
  int top_level = 0;
  double gamma = 0;  ///< From the blended signal to linear light.
  float health = 1;
  bool operator==(const Participant&) const = default;
};

/// The largest angle between a pixel and the nearest of the nine nodes of its tile.
[[nodiscard]] double node_reach(const kernels::View<float>& view);

/// Builds the tile plan (kernels/stitch/plan.h) on a device, and keeps it until the geometry changes.
class Planner {
 public:
  explicit Planner(std::shared_ptr<Device> device) : device_(std::move(device)) {}

  /// The plan's cameras are the participants, in order. `cell_origin` is where a 4:2:0 target's first
  /// chroma sample lies, and absent for other targets. Work may be left on the queue.
  const kernels::Plan& update(Queue& queue, const Project& project, const Output& output, Rational time,
                              std::span<const Participant> participants,
                              std::optional<kernels::Vec2<float>> cell_origin);

  [[nodiscard]] Extent tiles() const;
  [[nodiscard]] int layer_count() const { return totals_.layers; }
  /// The host's copy of the plan's cameras.
  [[nodiscard]] const std::vector<kernels::PlannedCamera>& cameras() const { return host_cameras_; }
  /// Changes when the plan's rig does, but not with the view. It is never 0 once there is a plan.
  [[nodiscard]] std::uint64_t rig_revision() const { return rig_revision_; }
  /// How many levels of the first plane (set 0), or of the others (set 1), the plan samples.
  [[nodiscard]] int levels(int set) const;

 private:
  /// All that a plan depends on at one time, but for the mattes.
  struct Key {
    struct Rig {
      std::vector<Participant> participants;
      std::vector<Camera> cameras;
      double stitch_distance_metres = 0;
      kernels::Sharing sharing;
      bool operator==(const Rig&) const = default;
    } rig;
    kernels::View<float> view;
    std::optional<kernels::Vec2<float>> cell_origin;
    bool operator==(const Key&) const = default;
  };

  struct DeviceMatte {
    MatteMaker maker;
    bool uploaded = false;
    Buffer<std::uint32_t> words;
    Buffer<kernels::MatteBits> blocks;
  };

  [[nodiscard]] kernels::Matte matte_of(Queue& queue, int camera);
  void describe_cameras(Queue& queue, const Project& project, Rational time,
                        std::span<const Participant> participants);
  void list_layers(Queue& queue);
  void bake_tables(Queue& queue);

  std::shared_ptr<Device> device_;
  std::optional<Key> key_;
  std::uint64_t rig_revision_ = 0;
  std::vector<DeviceMatte> mattes_;  ///< For each of the project's cameras.
  std::vector<kernels::PlannedCamera> host_cameras_;
  kernels::Plan plan_;
  kernels::PlanTotals totals_;
  Buffer<kernels::PlannedCamera> cameras_;
  Buffer<kernels::Polygon> polygons_;
  Buffer<kernels::Vec2<float>> polygon_points_;
  Buffer<kernels::PlanTotals> counters_;
  Buffer<kernels::Tile> tiles_;
  Buffer<kernels::Layer> layers_;
  Buffer<kernels::ListLayers::Candidate> candidates_;
  Buffer<int> tabled_layers_;
  Buffer<float> points_;
  Buffer<std::uint16_t> weights_;
};

}  // namespace seamline
