#pragma once

#include <functional>

#include "compute/device/device.h"

namespace seamline::cpu {

/// The instruction sets that this processor has, slowest first.
[[nodiscard]] std::vector<Backend> usable_backends();
[[nodiscard]] std::shared_ptr<Device> open_device(Backend backend);

/// Cuts `extent` into batches, runs them on all cores, and returns when they are done.
void share_out(Extent extent, Extent batch, const std::function<void(const Work&)>& run);

}  // namespace seamline::cpu
