#include "compute/device/compile_teams.h"
#include "kernels/stereo/speckles.h"
#include "kernels/stereo/tidy.h"

SEAMLINE_COMPILE_KERNEL(seamline::kernels::FrameGrey<std::uint8_t, false>);
SEAMLINE_COMPILE_KERNEL(seamline::kernels::FrameGrey<std::uint8_t, true>);
SEAMLINE_COMPILE_KERNEL(seamline::kernels::FrameGrey<std::uint16_t, false>);
SEAMLINE_COMPILE_KERNEL(seamline::kernels::FrameGrey<std::uint16_t, true>);
SEAMLINE_COMPILE_KERNEL(seamline::kernels::PadGreys);
SEAMLINE_COMPILE_KERNEL(seamline::kernels::SparseCensus);
SEAMLINE_COMPILE_KERNEL(seamline::kernels::DenseCensus);
SEAMLINE_COMPILE_KERNEL(seamline::kernels::DealRack<std::uint32_t>);
SEAMLINE_COMPILE_KERNEL(seamline::kernels::DealRack<std::uint64_t>);
SEAMLINE_COMPILE_KERNEL(seamline::kernels::ClearClaims);
SEAMLINE_COMPILE_KERNEL(seamline::kernels::JudgeCensus);
SEAMLINE_COMPILE_KERNEL(seamline::kernels::JudgeSemiGlobal);
SEAMLINE_COMPILE_KERNEL(seamline::kernels::FindRuns);
SEAMLINE_COMPILE_KERNEL(seamline::kernels::JoinRuns);
SEAMLINE_COMPILE_KERNEL(seamline::kernels::SizeIslands);
SEAMLINE_COMPILE_KERNEL(seamline::kernels::EraseIslands);
SEAMLINE_COMPILE_KERNEL(seamline::kernels::RefineDisparities);
SEAMLINE_COMPILE_KERNEL(seamline::kernels::SnapToEdges);
SEAMLINE_COMPILE_KERNEL(seamline::kernels::Median);
SEAMLINE_COMPILE_KERNEL(seamline::kernels::FillHoles);
SEAMLINE_COMPILE_KERNEL(seamline::kernels::Invalidate);
