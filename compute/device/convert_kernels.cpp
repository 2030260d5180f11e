#include "compute/device/compile.h"
#include "kernels/format/convert.h"

SEAMLINE_COMPILE_KERNEL(seamline::kernels::Convert);
