add_library(seamline_kernels INTERFACE)
target_include_directories(seamline_kernels INTERFACE ${PROJECT_SOURCE_DIR})
