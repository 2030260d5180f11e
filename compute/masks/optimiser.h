// Finds merger masks. docs/methods.md describes the steps.
#pragma once

#include <span>

#include "compute/core/progress.h"
#include "compute/core/project.h"
#include "compute/device/image.h"
#include "compute/masks/stitch_cost.h"

namespace seamline {

/// What it costs to give a square degree to another camera than the one it had. Seams then move only where
/// each degree of the move saves this much. The first breaks ties, and the second outweighs a change of
/// frame.
inline constexpr double kGentlePull = 1e-4;
inline constexpr double kFirmPull = 1e-3;

struct SeamSolution {
  std::vector<int> order;  ///< The settings' own, or the best one.
  Owners owners;
  double cost_before = 0;    ///< Of laying the cameras down as they are numbered.
  double cost_in_order = 0;  ///< Of laying them down in `order`.
  double cost_after = 0;     ///< Of `owners`.
};

/// For the views. Cost and difference are the worst between a point's owner and another camera.
enum class SeamMap {
  coverage_count,  ///< How many cameras see the point.
  overlap_count,   ///< How many share it, once each region has grown by the overlap width.
  distortion,      ///< The owner's, from 0 to 1, raised to the exponent.
  cost,            ///< From 0 to 1, for the mean frame; 0.1 is plain to see.
  difference,      ///< Of colour, from 0 to 1, on the frame last measured.
};

/// Keep one for as long as a project is edited: every stage is worked out when it is first needed, and again
/// only after an edit that changes it. One thread at a time. A reference that it returns lasts until the next
/// follow(), set_frames() or set_cost().
///
///     optimiser.follow(project, time);
///     optimiser.set_frames(frames);
///     key.masks = optimiser.masks(optimiser.solve().owners);                        // optimise
///     key.masks = optimiser.masks(optimiser.honour_paint(optimiser.owners_of(masks)));   // after a stroke
///     key.masks = optimiser.masks(optimiser.owners_of(masks));                      // after a new feather
class Optimiser {
 public:
  explicit Optimiser(std::shared_ptr<Device> device);
  Optimiser(const Optimiser&) = delete;
  Optimiser& operator=(const Optimiser&) = delete;
  ~Optimiser();

  /// Takes a snapshot of a valid project: its seam settings and feather, and its cameras and their paint as
  /// they stand at `time`. Call it first, and for every edit.
  void follow(const Project& project, Rational time);

  /// Judges seams by these pictures, taken at the followed time, as Stitcher takes them. It keeps them, to
  /// measure again after an edit; the same ones again cost nothing. With no pictures and no cost, the scene
  /// counts as blank.
  void set_frames(std::span<const Image> frames);
  /// Judges seams by a sum of measure()'s results instead, for as long as its coverage is the current one.
  void set_cost(StitchCost cost);
  /// False if the scene counts as blank.
  [[nodiscard]] bool has_cost();

  /// The same object until a lens, pose or crop changes.
  [[nodiscard]] const std::shared_ptr<const Coverage>& coverage();
  /// The cameras that may own each point, given polygons, bitmaps and strokes. Never empty where a camera
  /// sees: if all are excluded, the stitch leaves the hole.
  [[nodiscard]] const std::vector<CameraSet>& allowed();

  /// Sentences for the user about cameras that overlap no other, and paint that contradicts itself.
  [[nodiscard]] std::vector<std::string> remarks();

  /// One frame's cost, with the colours and poses of its own `time`. It changes no result below.
  [[nodiscard]] StitchCost measure(Rational time, std::span<const Image> frames);
  /// What the cameras showed on the frame last measured, indexed by Overlaps::sample(). Only points that
  /// several cameras see have values.
  [[nodiscard]] std::vector<kernels::Appearance> appearances();
  /// The same for any frame, at half of measure()'s work.
  [[nodiscard]] std::vector<kernels::Appearance> appearances(Rational time, std::span<const Image> frames);

  /// Of laying the cameras down in an order of them all, with no cut. Microseconds after the first call.
  [[nodiscard]] double order_cost(std::span<const int> order);
  /// The cheapest order, whatever the settings' own.
  [[nodiscard]] const std::vector<int>& best_order(const Progress& progress = {});
  [[nodiscard]] Owners lay_down(std::span<const int> order);

  /// Orders the cameras and cuts the seams as the settings ask. It depends on no earlier result.
  [[nodiscard]] const SeamSolution& solve(const Progress& progress = {});
  /// The cheapest seams that honour the paint, with a pull toward `earlier`.
  [[nodiscard]] Owners reroute(const Owners& earlier, double pull = kFirmPull, const Progress& progress = {});
  /// The same, but only near paint that `earlier` disobeys or crowds. All other seams stay exactly.
  [[nodiscard]] Owners honour_paint(const Owners& earlier, const Progress& progress = {});
  [[nodiscard]] SeamScore score(const Owners& owners);

  /// A SeamKey's masks: smoothed, feathered and in camera space. A disabled camera's is empty. It needs no
  /// pictures, and takes the owners as they are, whatever the paint.
  [[nodiscard]] std::vector<Raster> masks(const Owners& owners);
  /// The seams of a SeamKey's masks, of any scale. Where none has weight, the deepest camera owns the point,
  /// so no masks at all give the middle of each overlap.
  [[nodiscard]] Owners owners_of(std::span<const Raster> masks);

  /// A value for each point of coverage()->grid; 0 where it has no meaning.
  [[nodiscard]] std::vector<float> map(SeamMap kind, const Owners& owners);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// The size of the masks that the optimiser makes for a camera.
[[nodiscard]] Size mask_size(const Camera& camera, const SeamSettings& settings);

}  // namespace seamline
