// compile.h, for a list whose kernels read a canvas or a colour table (kernels/compose/reading.h).
#pragma once

#ifdef __CUDACC__
#include "compute/device/cuda/canvas.cuh"
#else
#include "compute/device/cpu/canvas.h"
#endif

#include "compute/device/compile.h"
