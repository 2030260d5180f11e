#include "compute/device/compile_teams.h"
#include "kernels/stereo/semi_global.h"

SEAMLINE_COMPILE_KERNEL(seamline::kernels::ScanColumns<128>);
SEAMLINE_COMPILE_KERNEL(seamline::kernels::ScanColumns<256>);
SEAMLINE_COMPILE_KERNEL(seamline::kernels::ScanColumns<0>);
SEAMLINE_COMPILE_KERNEL(seamline::kernels::ScanRows<128>);
SEAMLINE_COMPILE_KERNEL(seamline::kernels::ScanRows<256>);
SEAMLINE_COMPILE_KERNEL(seamline::kernels::ScanRows<0>);
SEAMLINE_COMPILE_KERNEL(seamline::kernels::WeighEdges);
SEAMLINE_COMPILE_KERNEL(seamline::kernels::ClaimRightPixels);
