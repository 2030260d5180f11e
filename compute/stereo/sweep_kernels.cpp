#include "compute/device/compile_teams.h"
#include "kernels/stereo/sphere_sweep.h"

SEAMLINE_COMPILE_KERNEL(seamline::kernels::SweepSpheres);
