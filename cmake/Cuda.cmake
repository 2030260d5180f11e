# Sets SEAMLINE_WITH_CUDA, in CMake and for the preprocessor.
set(SEAMLINE_WITH_CUDA OFF)
if(SEAMLINE_CUDA)
  find_package(CUDAToolkit 12 QUIET)
endif()

if(SEAMLINE_CUDA AND CUDAToolkit_FOUND AND CUDAToolkit_NVCC_EXECUTABLE)
  set(SEAMLINE_WITH_CUDA ON)
  # Turing and newer: machine code runs on later minor versions, and the PTX on anything after Hopper.
  set(CMAKE_CUDA_ARCHITECTURES "75-real;80-real;90" CACHE STRING "GPU architectures")
  set(CMAKE_CUDA_COMPILER ${CUDAToolkit_NVCC_EXECUTABLE} CACHE FILEPATH "CUDA compiler")
  set(CMAKE_CUDA_STANDARD 20)
  # The static runtime loads the driver on first use, so the program starts where there is none.
  set(CMAKE_CUDA_RUNTIME_LIBRARY Static)
  enable_language(CUDA)
  # CMake learnt this flag in 3.25.2, and Debian 12 has 3.25.1.
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
  message(STATUS "Seamline: CUDA ${CUDAToolkit_VERSION} for ${CMAKE_CUDA_ARCHITECTURES}")
else()
  message(STATUS "Seamline: building for the CPU only (CUDA is off, or no toolkit 12 or newer was found)")
endif()
add_compile_definitions(SEAMLINE_WITH_CUDA=$<BOOL:${SEAMLINE_WITH_CUDA}>)
