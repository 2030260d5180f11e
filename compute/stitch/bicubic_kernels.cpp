#include "compute/device/compile.h"
#include "kernels/stitch/stitch_tiles.h"

SEAMLINE_COMPILE_KERNEL(seamline::kernels::StitchTiles<4, false>);
SEAMLINE_COMPILE_KERNEL(seamline::kernels::StitchTiles<4, true>);
