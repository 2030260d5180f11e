seamline_library(layout
  SOURCES
    ellipse.cpp field_stop.cpp frame_layout.cpp rim.cpp scene_cues.cpp small_picture.cpp stance.cpp
    upright.cpp
  PUBLIC seamline_stitch)
