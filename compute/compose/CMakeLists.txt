seamline_library(compose
  SOURCES composer.cpp
  PUBLIC seamline_media seamline_stitch)
