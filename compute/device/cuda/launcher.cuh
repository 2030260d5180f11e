// Gives each shape of kernel its grid.
#pragma once

#include <concepts>

#include "compute/device/backend.h"
#include "compute/device/cuda/check.h"
#include "kernels/shape.h"

namespace seamline::cuda {

template <class Kernel>
__global__ void run_items(const __grid_constant__ Kernel kernel, Extent extent) {
  const int x = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  const int y = static_cast<int>(blockIdx.y * blockDim.y + threadIdx.y);
  if (x < extent.width && y < extent.height) kernel(x, y);
}

template <std::derived_from<kernels::ItemKernel> Kernel>
void start(const Kernel& kernel, Extent extent, cudaStream_t stream) {
  const dim3 block(32, 4);
  const dim3 grid((extent.width - 1) / block.x + 1, (extent.height - 1) / block.y + 1);
  run_items<<<grid, block, 0, stream>>>(kernel, extent);
}

}  // namespace seamline::cuda

template <seamline::Backend Target, class Kernel>
void seamline::Launcher<Target, Kernel>::run(const Kernel& kernel, const Work& work) {
  cuda::start(kernel, work.extent, static_cast<cudaStream_t>(work.stream));
  cuda::check(cudaGetLastError(), "starting a kernel");
}
