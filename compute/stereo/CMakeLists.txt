seamline_library(stereo SOURCES depth_colours.cpp matcher.cpp PUBLIC seamline_device)
seamline_kernels(seamline_stereo census_kernels.cpp pixel_kernels.cpp semi_global_kernels.cpp)
# No kernel here raises an exception by design, and without this the compiler keeps their branches.
set_source_files_properties(pixel_kernels.cpp PROPERTIES COMPILE_OPTIONS -fno-trapping-math)
