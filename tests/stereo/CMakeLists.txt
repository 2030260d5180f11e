add_library(seamline_test_pairs STATIC pairs.cpp)
target_link_libraries(seamline_test_pairs PUBLIC seamline_stereo seamline_test_support PRIVATE Qt6::Gui)

seamline_test(census LIBRARIES seamline_test_pairs)
seamline_test(semi_global LIBRARIES seamline_test_pairs)
seamline_test(sphere_sweep LIBRARIES seamline_test_pairs seamline_demo)

find_opencv(calib3d)
seamline_test(depth_meter LIBRARIES seamline_test_pairs seamline_jobs OpenCV::core OpenCV::calib3d)
