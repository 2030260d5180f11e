// Optimises a project's seams from its footage.
#pragma once

#include "compute/masks/optimiser.h"

namespace seamline {

struct MasksJob {
  /// Frames of the timeline. Keys outside the range stay, and so do the seams that they gave there.
  std::int64_t first_frame = 0;
  std::optional<std::int64_t> end_frame;  ///< One past the last; the footage's end when absent.
  /// One set of seams for the whole range, in place of seams planned over it.
  bool fixed = false;
};

struct MasksResult {
  std::vector<SeamKey> keys;  ///< The project's whole new list.
  std::vector<int> order;
  /// As in SeamSolution, for fixed seams on frames spread over the range.
  double cost_before = 0, cost_in_order = 0, cost_after = 0;
  int frames_measured = 0;
  bool planned = false;  ///< The keys are the planner's.
};

/// Throws Error if the footage cannot be read or the range is empty. Cameras that overlap no other, and paint
/// that contradicts itself, are notes.
[[nodiscard]] MasksResult optimise_masks(const std::shared_ptr<Device>& device, const Project& project,
                                         const MasksJob& job, const Progress& progress = {});

/// The project's keys with `masks`, one for each camera, over the job's range.
[[nodiscard]] std::vector<SeamKey> keys_with_masks(const std::shared_ptr<Device>& device,
                                                   const Project& project, const std::vector<Raster>& masks,
                                                   const MasksJob& job, const Progress& progress = {});
/// The masks that hold on the job's first frame. Without any, those of seams down the middle of each overlap.
[[nodiscard]] std::vector<Raster> first_masks(const std::shared_ptr<Device>& device, const Project& project,
                                              const MasksJob& job, const Progress& progress = {});

/// The project's keys with their seams where they are, and its present feather, overlap width, max overlap
/// and mask scale. It reads no footage, and leaves the optimiser following another time.
[[nodiscard]] std::vector<SeamKey> refeathered_keys(Optimiser& optimiser, const Project& project,
                                                    const Progress& progress = {});

}  // namespace seamline
