// For the files that CMake's seamline_kernels() compiles once per back end. Such a file includes this
// header and its kernels, and lists each as SEAMLINE_COMPILE_KERNEL(kernels::Name). Nothing else belongs
// there: any other code would be built for an instruction set that the machine may lack.
#pragma once

#ifdef __CUDACC__
#include "compute/device/cuda/launcher.cuh"
#define SEAMLINE_COMPILE_KERNEL(...) template struct seamline::Launcher<seamline::Backend::cuda, __VA_ARGS__>
#else
#include "compute/device/cpu/launcher.h"
#define SEAMLINE_COMPILE_KERNEL(...) \
  template struct seamline::Launcher<seamline::Backend::SEAMLINE_ISA, __VA_ARGS__>
#endif
