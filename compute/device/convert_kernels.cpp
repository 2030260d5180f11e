#include "compute/device/compile_strips.h"
#include "kernels/format/convert.h"
#include "kernels/format/depth.h"
#include "kernels/format/mosaic.h"

namespace kernels = seamline::kernels;

SEAMLINE_COMPILE_KERNEL(kernels::Convert<kernels::PictureReader>);
SEAMLINE_COMPILE_KERNEL(kernels::Convert<kernels::MosaicReader>);
SEAMLINE_COMPILE_KERNEL(kernels::Convert<kernels::DepthReader>);
SEAMLINE_COMPILE_KERNEL(kernels::ConvertDepth);
SEAMLINE_COMPILE_KERNEL(kernels::Repack);
