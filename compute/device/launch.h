// Runs a kernel on a queue's device. kernels/shape.h says what a kernel is.
#pragma once

#include "compute/device/cpu/cpu_device.h"
#include "compute/device/device.h"

namespace seamline {

/// `extent` counts the kernel's own units: items or tiles. The kernel must be listed with
/// SEAMLINE_COMPILE_KERNEL (compile.h).
template <class Kernel>
void launch(Queue& queue, const Kernel& kernel, Extent extent) {
  if (extent.width <= 0 || extent.height <= 0) return;
  auto run = &Launcher<Backend::portable, Kernel>::run;
#if SEAMLINE_WITH_CUDA
  if (queue.backend() == Backend::cuda) {
    Launcher<Backend::cuda, Kernel>::run(kernel, {extent, 0, extent.width, 0, extent.height, queue.stream()});
    return;
  }
#endif
#ifdef __x86_64__
  if (queue.backend() == Backend::avx2) run = &Launcher<Backend::avx2, Kernel>::run;
  if (queue.backend() == Backend::avx512) run = &Launcher<Backend::avx512, Kernel>::run;
#endif
  cpu::share_out(extent, {Kernel::kBatchWidth, Kernel::kBatchHeight},
                 [&](const Work& work) { run(kernel, work); });
}

}  // namespace seamline
