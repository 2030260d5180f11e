find_package(Ceres REQUIRED)
find_package(TBB REQUIRED)

seamline_library(calibrate
  SOURCES
    arrangement.cpp bundle.cpp calibration.cpp features.cpp lens_guess.cpp links.cpp overlaps.cpp
    parallax_error.cpp patch.cpp picture.cpp point_errors.cpp refinement.cpp result.cpp rig.cpp rig_shape.cpp
    rim_search.cpp rotation.cpp search.cpp solve.cpp
  PUBLIC seamline_core
  PRIVATE seamline_stitch Ceres::ceres OpenCV::core OpenCV::features2d OpenCV::imgproc TBB::tbb)
set_source_files_properties(features.cpp parallax_error.cpp patch.cpp rim_search.cpp
  PROPERTIES COMPILE_OPTIONS "-O3;-fno-math-errno")
