seamline_library(test_support
  SOURCES devices.cpp tools.cpp
  PUBLIC seamline_device Qt6::Core Qt6::Test)
