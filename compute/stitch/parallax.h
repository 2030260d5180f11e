#pragma once

#include "compute/stitch/recent_greys.h"
#include "compute/stitch/spreader.h"
#include "kernels/stitch/seam_match.h"

namespace seamline {

[[nodiscard]] bool has_positions(const Project& project);
/// Where the cameras sit, in metres, or else on their own axes at a distance of 1.
[[nodiscard]] std::vector<Vector> camera_positions(const Project& project, Rational time);

/// Measures parallax along the seams, and displaces a plan to suit, on a device
/// (kernels/stitch/seam_match.h).
class ParallaxCorrector {
 public:
  explicit ParallaxCorrector(const std::shared_ptr<Device>& device) : device_(device), spreader_(device) {}

  /// Changes `plan`, which is the planner's, for the newest frame of `greys`. It waits for the queue. Returns
  /// the displacements, which hold until the next call.
  kernels::OffsetMaps apply(Queue& queue, const Project& project, const Planner& planner,
                            std::span<const Participant> participants, const RecentGreys& greys,
                            kernels::Plan& plan);

 private:
  struct FrameCosts {
    std::uint64_t serial = 0;  ///< Of the greys; 0 for none.
    Buffer<kernels::Costs> costs;
  };

  void prepare(Queue& queue, const Project& project, Rational time, const Planner& planner,
               std::span<const Participant> participants, const kernels::Rig& rig);
  [[nodiscard]] const kernels::Costs* costs_of(Queue& queue, const Project& project,
                                               std::span<const Participant> participants,
                                               const RecentGreys& greys, int age);
  void measure(Queue& queue, const Project& project, std::span<const Participant> participants,
               const RecentGreys& greys, const kernels::Rig& rig);
  void displace(Queue& queue, const Planner& planner, kernels::Plan& plan);

  std::shared_ptr<Device> device_;
  std::uint64_t rig_revision_ = 0;
  std::vector<CameraPair> exceptions_;
  kernels::Sweep sweep_;
  SeamProbes probes_;
  Spreader spreader_;

  Buffer<kernels::Vec3<float>> positions_;
  Buffer<std::uint64_t> exception_bits_;
  Buffer<int> index_;
  Buffer<kernels::Track> tracks_;
  Buffer<kernels::Strip> strips_;
  std::array<FrameCosts, kernels::kPastFrames + 1> frames_;
  Buffer<kernels::Costs> steadied_;
  std::array<Buffer<kernels::Costs>, 2> messages_;

  Buffer<kernels::Layer> layers_;
  Buffer<int> counter_;
  Buffer<float> points_;
};

}  // namespace seamline
