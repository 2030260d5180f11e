#pragma once

namespace seamline {

/// Every kernel is compiled once for each of these. `portable` is SSE4 on x86-64.
enum class Backend { portable, avx2, avx512, cuda };

struct Extent {
  int width = 0;
  int height = 0;
};

/// The part of a launch's extent that one call runs. A GPU is given all of it.
struct Work {
  Extent extent;
  int begin_x = 0, end_x = 0, begin_y = 0, end_y = 0;
  void* stream = nullptr;
};

/// Defined by each back end, and instantiated by SEAMLINE_COMPILE_KERNEL in compile.h.
template <Backend Target, class Kernel>
struct Launcher {
  static void run(const Kernel& kernel, const Work& work);
};

}  // namespace seamline
