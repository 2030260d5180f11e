// Plans the seams over a range of frames. optimise_masks() is the way in.
#pragma once

#include "compute/jobs/footage/footage.h"
#include "compute/masks/optimiser.h"

namespace seamline {

/// Keys for the frames from `first` up to `end`, which must be some of the timeline's. They hold the
/// optimiser's seams, and move parts of them for as long as something passes or a keyed stroke is on.
///
/// `footage` follows the project. `steady` follows it at the first frame's time, has the cost of frames
/// spread over the range, and is left following other paint. It counts frames through `progress`.
[[nodiscard]] std::vector<SeamKey> plan_shot(const std::shared_ptr<Device>& device, const Project& project,
                                             Footage& footage, std::int64_t first, std::int64_t end,
                                             Optimiser& steady, const Progress& progress = {});

/// `keys` with `planned`, which is not empty, in place of those on the frames from `first` up to `end`. The
/// frames on either side keep their seams, but for a short cross-fade into the range.
[[nodiscard]] std::vector<SeamKey> keys_with(const std::vector<SeamKey>& keys, std::vector<SeamKey> planned,
                                             const Timeline& timeline, std::int64_t first, std::int64_t end);

}  // namespace seamline
