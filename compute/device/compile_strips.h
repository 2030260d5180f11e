// compile.h, for a list that holds strip kernels (kernels/format/strip.h). A launcher sees only the shapes
// that are declared before it.
#pragma once

#ifdef __CUDACC__
#include "compute/device/cuda/strip.cuh"
#else
#include "compute/device/cpu/strip.h"
#endif

#include "compute/device/compile.h"
