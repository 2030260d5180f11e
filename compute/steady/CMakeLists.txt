seamline_library(steady
  SOURCES
    gyro_fit.cpp patch.cpp path.cpp sphere_tracker.cpp turn_fit.cpp
  PUBLIC seamline_core
  PRIVATE seamline_calibrate OpenCV::core OpenCV::imgproc)
set_source_files_properties(patch.cpp PROPERTIES COMPILE_OPTIONS "-O3;-fno-math-errno")
