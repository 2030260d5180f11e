find_package(TBB REQUIRED)
seamline_library(analysis
  SOURCES
    alignment.cpp colour_solver.cpp correlation.cpp motion_match.cpp overlap_samples.cpp parallel.cpp
    smooth_curve.cpp sound_match.cpp sound_print.cpp
  PUBLIC seamline_stitch
  PRIVATE OpenCV::core TBB::tbb)
