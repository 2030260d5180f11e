#pragma once

#include "compute/device/device.h"

namespace seamline::cuda {

/// The first GPU, through its primary context. Throws Error with the reason if it is not usable.
[[nodiscard]] std::shared_ptr<Device> open_device();

}  // namespace seamline::cuda
