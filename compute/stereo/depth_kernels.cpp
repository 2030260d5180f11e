#include "compute/device/compile_teams.h"
#include "kernels/depth/finish.h"
#include "kernels/depth/prepare.h"
#include "kernels/depth/turn.h"

SEAMLINE_COMPILE_KERNEL(seamline::kernels::TurnPicture<std::uint8_t>);
SEAMLINE_COMPILE_KERNEL(seamline::kernels::TurnPicture<std::uint16_t>);
SEAMLINE_COMPILE_KERNEL(seamline::kernels::ShrinkDown);
SEAMLINE_COMPILE_KERNEL(seamline::kernels::ShrinkAcross);
SEAMLINE_COMPILE_KERNEL(seamline::kernels::FindBits);
SEAMLINE_COMPILE_KERNEL(seamline::kernels::Amplify);
SEAMLINE_COMPILE_KERNEL(seamline::kernels::ProbeMatches);
SEAMLINE_COMPILE_KERNEL(seamline::kernels::FindBorders);
SEAMLINE_COMPILE_KERNEL(seamline::kernels::ClearBorders);
SEAMLINE_COMPILE_KERNEL(seamline::kernels::ClearUnvouched);
SEAMLINE_COMPILE_KERNEL(seamline::kernels::Triangulate<seamline::kernels::DepthShape::pinhole>);
SEAMLINE_COMPILE_KERNEL(seamline::kernels::Triangulate<seamline::kernels::DepthShape::equal_angle>);
SEAMLINE_COMPILE_KERNEL(seamline::kernels::CountValid);
SEAMLINE_COMPILE_KERNEL(seamline::kernels::PaintDepth);
