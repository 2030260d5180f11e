cmake_minimum_required(VERSION 3.25)
project(Seamline VERSION 0.1.0 LANGUAGES CXX)

option(SEAMLINE_CUDA "Build the CUDA back end when a toolkit is found" ON)
option(SEAMLINE_WERROR "Treat warnings as errors" OFF)
option(BUILD_TESTING "Build the tests and the benchmark" ON)

include(cmake/Compiler.cmake)
include(cmake/Cuda.cmake)
include(cmake/Targets.cmake)

find_package(fmt REQUIRED)
find_package(glm REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(Qt6 6.4 REQUIRED COMPONENTS Core Gui Widgets OpenGL OpenGLWidgets Svg Test)

foreach(layer kernels compute/core compute/device compute/stitch compute/project compute/media
    compute/demo compute/jobs render app/document app/preview ui/viewport ui app/cli app)
  if(EXISTS ${PROJECT_SOURCE_DIR}/${layer}/CMakeLists.txt)
    add_subdirectory(${layer})
  endif()
endforeach()

if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()
