find_package(TBB REQUIRED)
pkg_check_modules(Highway REQUIRED IMPORTED_TARGET GLOBAL libhwy)

seamline_library(device
  SOURCES convert.cpp device.cpp image.cpp cpu/cpu_device.cpp
  PUBLIC seamline_core
  PRIVATE TBB::tbb)
seamline_kernels(seamline_device convert_kernels.cpp)

if(SEAMLINE_WITH_CUDA)
  target_sources(seamline_device PRIVATE cuda/cuda_device.cpp)
  target_link_libraries(seamline_device PRIVATE CUDA::cudart_static)
endif()
