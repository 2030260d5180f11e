seamline_library(stitch
  SOURCES coverage.cpp planner.cpp regions.cpp response_tables.cpp sampled_source.cpp shading.cpp
    stitcher.cpp target.cpp
  PUBLIC seamline_device)
seamline_kernels(seamline_stitch bicubic_kernels.cpp bilinear_kernels.cpp plan_kernels.cpp)
