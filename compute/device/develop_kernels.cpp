#include "compute/device/compile_strips.h"
#include "kernels/format/depth.h"
#include "kernels/format/develop.h"

namespace kernels = seamline::kernels;

SEAMLINE_COMPILE_KERNEL(kernels::Develop);
SEAMLINE_COMPILE_KERNEL(kernels::ConvertDepth);
