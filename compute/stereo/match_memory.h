#pragma once

#include "compute/core/project.h"
#include "compute/device/device.h"

namespace seamline {

/// About what StereoMatcher needs.
[[nodiscard]] std::int64_t bytes_to_match(Size size, DisparityRange range, StereoMethod method);

/// What the host can still give this process, within its control group's limit. The system would promise
/// more, and then kill the process for using it.
[[nodiscard]] std::int64_t free_host_bytes();

}  // namespace seamline
