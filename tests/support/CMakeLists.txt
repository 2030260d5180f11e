find_package(TBB REQUIRED)
seamline_library(test_support
  SOURCES devices.cpp room.cpp scene.cpp servers.cpp tools.cpp
  PUBLIC seamline_device Qt6::Core Qt6::Test
  PRIVATE TBB::tbb)
