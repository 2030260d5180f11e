// kernels/compose/reading.h for a CUDA thread's patch. Surfaces are never read.
#pragma once

#include "compute/device/cuda/patch.cuh"
#include "kernels/compose/reading.h"

namespace seamline::cuda {

template <int kStep, class Sample, int kChannels, class Put>
__device__ __forceinline__ void read_canvas(const Grid<kStep>& grid, const kernels::Canvas& canvas,
                                            kernels::Interleaved<Sample, kChannels> /*samples*/,
                                            const Put& put) {
  constexpr int kSide = Grid<kStep>::kSide;
  constexpr int kColumns = Grid<kStep>::kColumns;
#pragma unroll
  for (int row = 0; row < Grid<kStep>::kRows; ++row) {
    const std::ptrdiff_t y = grid.tile_y * kSide + grid.top + row;
    const auto run = *reinterpret_cast<const Run<Sample, kColumns * kChannels>*>(
        canvas.data + y * canvas.stride + (grid.tile_x * kSide + grid.left) * kChannels * sizeof(Sample));
#pragma unroll
    for (int i = 0; i < kColumns * kChannels; ++i)
      put(row * kColumns + i / kChannels, i % kChannels, static_cast<float>(run.at[i]));
  }
}

}  // namespace seamline::cuda
