seamline_test(walk_through WINDOW SOURCES delivery.cpp photographer.cpp shoots.cpp
  LIBRARIES seamline_test_studio seamline_test_shaky seamline_demo seamline_project)
