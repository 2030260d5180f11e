#include "compute/device/compile_canvases.h"
#include "kernels/compose/compose_tiles.h"

SEAMLINE_COMPILE_KERNEL(seamline::kernels::ListOverlayTiles);
SEAMLINE_COMPILE_KERNEL(seamline::kernels::BakeOverlays);
SEAMLINE_COMPILE_KERNEL(seamline::kernels::ComposeTiles<false>);
SEAMLINE_COMPILE_KERNEL(seamline::kernels::ComposeTiles<true>);
