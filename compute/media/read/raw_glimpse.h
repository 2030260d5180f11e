#pragma once

#include "compute/device/image.h"
#include "compute/media/read/source_info.h"

namespace seamline {

/// The first frame of a raw source as it is described, even if the file's length does not fit, for finding
/// the description by eye. Bytes that the file lacks are 0. Throws Error for any other fault.
[[nodiscard]] Image glimpse_raw(const std::shared_ptr<Device>& cpu, const Source& source);

}  // namespace seamline
