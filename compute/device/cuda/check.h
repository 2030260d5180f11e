#pragma once

#include <cuda_runtime_api.h>

namespace seamline::cuda {

/// Throws Error unless `status` is success. `doing` completes "the GPU failed while".
void check(cudaError_t status, const char* doing);

}  // namespace seamline::cuda
