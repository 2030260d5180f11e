// What a farm render's jobs do on the nodes. They throw Error or Cancelled.
#pragma once

#include "compute/jobs/farm/farm_folder.h"

namespace seamline::farm {

void render_chunk(const Folder& folder, Span frames, const Progress& progress);

/// Makes the output of the chunks, and removes them unless they are to be kept.
void join_chunks(const Folder& folder, const Progress& progress);

}  // namespace seamline::farm
