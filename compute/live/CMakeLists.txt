seamline_library(live
  SOURCES
    camera_clock.cpp camera_input.cpp camera_recorder.cpp file_input.cpp find_delays.cpp input.cpp
    live_rig.cpp live_take.cpp picture_line.cpp sound_line.cpp
  PUBLIC seamline_media seamline_project seamline_analysis)
