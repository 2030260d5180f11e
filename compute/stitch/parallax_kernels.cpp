#include "compute/device/compile.h"
#include "kernels/stitch/displace.h"
#include "kernels/stitch/seam_shifts.h"

SEAMLINE_COMPILE_KERNEL(seamline::kernels::LayTracks);
SEAMLINE_COMPILE_KERNEL(seamline::kernels::CutStrips);
SEAMLINE_COMPILE_KERNEL(seamline::kernels::CompareStrips);
SEAMLINE_COMPILE_KERNEL(seamline::kernels::SilenceRepeats);
SEAMLINE_COMPILE_KERNEL(seamline::kernels::SteadyCosts);
SEAMLINE_COMPILE_KERNEL(seamline::kernels::AgreeOnShifts);
SEAMLINE_COMPILE_KERNEL(seamline::kernels::ConfineDisplacements);
SEAMLINE_COMPILE_KERNEL(seamline::kernels::DisplaceLayers);
SEAMLINE_COMPILE_KERNEL(seamline::kernels::BakeDisplacements);
