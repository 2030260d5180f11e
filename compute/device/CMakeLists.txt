find_package(TBB REQUIRED)
pkg_check_modules(Highway REQUIRED IMPORTED_TARGET GLOBAL libhwy)

seamline_library(device
  SOURCES
    convert.cpp device.cpp image.cpp stages.cpp
    cpu/cpu_device.cpp cpu/rearrange.cpp
  PUBLIC seamline_core
  PRIVATE TBB::tbb PkgConfig::Highway)
seamline_kernels(seamline_device convert_kernels.cpp develop_kernels.cpp)
set_source_files_properties(cpu/rearrange.cpp PROPERTIES COMPILE_OPTIONS -O3)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set_property(SOURCE cpu/rearrange.cpp APPEND PROPERTY COMPILE_OPTIONS -mssse3)
endif()

if(SEAMLINE_WITH_CUDA)
  target_sources(seamline_device PRIVATE cuda/cuda_device.cpp)
  target_link_libraries(seamline_device PRIVATE CUDA::cudart_static)
endif()
