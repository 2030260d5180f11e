// Walks a batch of a kernel's extent with one instruction set.
#pragma once

#include <concepts>

#include "compute/device/backend.h"
#include "compute/device/cpu/patch.h"
#include "kernels/shape.h"

namespace seamline::cpu::SEAMLINE_ISA {

template <std::derived_from<kernels::ItemKernel> Kernel>
void walk(const Kernel& kernel, const Work& work) {
  for (int y = work.begin_y; y < work.end_y; ++y) {
    for (int x = work.begin_x; x < work.end_x; ++x) kernel(x, y);
  }
}

template <std::derived_from<kernels::TileKernel> Kernel>
void walk(const Kernel& kernel, const Work& work) {
  for (int y = work.begin_y; y < work.end_y; ++y) {
    for (int x = work.begin_x; x < work.end_x; ++x) {
      for (int top = 0; top < kernels::kTileSize; top += kBandRows) kernel(Patch{x, y, top});
    }
  }
}

}  // namespace seamline::cpu::SEAMLINE_ISA

template <seamline::Backend Target, class Kernel>
void seamline::Launcher<Target, Kernel>::run(const Kernel& kernel, const Work& work) {
  cpu::SEAMLINE_ISA::walk(kernel, work);
}
