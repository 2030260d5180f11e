#include "compute/device/compile_strips.h"
#include "kernels/format/convert.h"

namespace kernels = seamline::kernels;

SEAMLINE_COMPILE_KERNEL(kernels::Repack);
SEAMLINE_COMPILE_KERNEL(kernels::Decode);
SEAMLINE_COMPILE_KERNEL(kernels::Convert<kernels::Scaling>);
SEAMLINE_COMPILE_KERNEL(kernels::Convert<kernels::Affine>);
