#pragma once

#include "compute/jobs/farm/farm_folder.h"

namespace seamline::farm {

/// Returns once the join has made the output, and counts the frames that were still to render through
/// `progress`. Throws Error, naming the job, the cause and the log, once a job has failed and no chunk is
/// left to run; no job then stays in the queue.
void watch(const Folder& folder, Plan plan, const Progress& progress);

}  // namespace seamline::farm
