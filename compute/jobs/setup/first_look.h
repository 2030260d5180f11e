// What a source's header, tags and first picture tell of its lenses.
#pragma once

#include "compute/jobs/setup/new_project.h"
#include "compute/jobs/setup/presets.h"
#include "compute/layout/frame_layout.h"
#include "compute/media/read/find_sources.h"
#include "compute/media/tags/lens_facts.h"

namespace seamline {

struct FirstLook {
  Source source;
  LensLayout lenses = LensLayout::unknown;
  Size size = kStandInSize;
  int tracks = 1;  ///< Of video, in the file.
  double roll_degrees = 0;
  layout::FrameLayout frame{.blank = true};
  LensFacts facts;
  Raster transparency;  ///< Of a still.
  std::string absence;  ///< Why a live camera gave no picture, with skip_bad_files.
};

/// One for each source, or two where it turns out to have a second lens in another track.
/// Throws Error for a source that cannot be read, unless the options have it skipped: it is then left out,
/// with a line in `skipped`.
[[nodiscard]] std::vector<FirstLook> look_at(std::span<const FoundSource> sources,
                                             const ImportOptions& options, std::vector<std::string>& skipped);

}  // namespace seamline
