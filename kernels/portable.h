// What lets one function compile for CUDA and for every CPU instruction set.
#pragma once

// Inlining is forced because these headers are compiled once per instruction set: an out-of-line copy
// built for AVX2 could be the one that the linker keeps for everyone.
#ifdef __CUDACC__
#define SEAMLINE_INLINE __host__ __device__ __forceinline__
#else
#define SEAMLINE_INLINE inline __attribute__((always_inline))
#endif

// Before a loop over a patch's values: CUDA keeps them in registers only if the loop is unrolled.
#ifdef __CUDA_ARCH__
#define SEAMLINE_UNROLL _Pragma("unroll")
#define SEAMLINE_NO_UNROLL _Pragma("unroll 1")
#else
#define SEAMLINE_UNROLL
#define SEAMLINE_NO_UNROLL
#endif

// The same, for a loop so light that counting would be much of the CPU's work.
#ifdef __CUDACC__
#define SEAMLINE_UNROLL_SOME SEAMLINE_UNROLL
#else
#define SEAMLINE_UNROLL_SOME _Pragma("GCC unroll 4")
#endif

// After a lambda's parameters. A call per vector would cost the CPU more than the work.
#define SEAMLINE_LAMBDA __attribute__((always_inline))
