seamline_library(stereo
  SOURCES
    depth_colours.cpp depth_painter.cpp finisher.cpp match_memory.cpp matcher.cpp pair_meter.cpp
    pair_overlap.cpp pair_survey.cpp rectification.cpp rectifier.cpp rig_meter.cpp row_fit.cpp scout.cpp
    sphere_sweep.cpp
  PUBLIC seamline_stitch)
seamline_kernels(seamline_stereo
  census_kernels.cpp depth_kernels.cpp pixel_kernels.cpp semi_global_kernels.cpp sweep_kernels.cpp)
# No kernel here raises an exception by design, and without this the compiler keeps their branches.
set_source_files_properties(depth_kernels.cpp pixel_kernels.cpp PROPERTIES COMPILE_OPTIONS -fno-trapping-math)
