seamline_library(stitch
  SOURCES
    coverage.cpp mattes.cpp multiband.cpp paint.cpp parallax.cpp planner.cpp recent_greys.cpp regions.cpp
    response_tables.cpp sampled_source.cpp seam_probes.cpp shading.cpp spreader.cpp stitcher.cpp target.cpp
  PUBLIC seamline_device)
seamline_kernels(seamline_stitch bicubic_kernels.cpp bilinear_kernels.cpp multiband_kernels.cpp
  parallax_kernels.cpp plan_kernels.cpp)
set_source_files_properties(mattes.cpp paint.cpp
  PROPERTIES COMPILE_OPTIONS "-O3;-fno-math-errno;-fno-trapping-math")
