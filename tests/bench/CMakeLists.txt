add_executable(seamline-bench bench.cpp)
target_link_libraries(seamline-bench PRIVATE seamline_test_support)

target_sources(seamline-bench PRIVATE engine_rows.cpp v360.cpp)
target_link_libraries(seamline-bench PRIVATE seamline_stitch $<TARGET_NAME_IF_EXISTS:CUDA::cudart_static>)

pkg_check_modules(FFmpegPeer REQUIRED IMPORTED_TARGET libavformat libavcodec libavutil)
target_sources(seamline-bench PRIVATE pipeline_rows.cpp ffmpeg_peer.cpp hevc_rig.cpp scrub_rows.cpp)
target_link_libraries(seamline-bench PRIVATE seamline_jobs PkgConfig::FFmpegPeer)

find_package(TBB REQUIRED)
target_sources(seamline-bench PRIVATE convert_rows.cpp)
target_link_libraries(seamline-bench PRIVATE seamline_test_pictures TBB::tbb)

target_sources(seamline-bench PRIVATE busy_rows.cpp busy_watch.cpp live_studio_rows.cpp studio_rows.cpp)
target_link_libraries(seamline-bench PRIVATE seamline_demo seamline_project seamline_ui)

find_opencv(calib3d stitching)
target_sources(seamline-bench PRIVATE depth_rows.cpp opencv_peer.cpp stereo_rows.cpp)
target_link_libraries(seamline-bench PRIVATE
  seamline_test_pairs OpenCV::core OpenCV::imgproc OpenCV::calib3d OpenCV::stitching)

target_sources(seamline-bench PRIVATE live_rows.cpp)
target_link_libraries(seamline-bench PRIVATE seamline_test_stage)

target_sources(seamline-bench PRIVATE masks_rows.cpp)
target_link_libraries(seamline-bench PRIVATE seamline_masks)
target_sources(seamline-bench PRIVATE calibrate_rows.cpp)
target_link_libraries(seamline-bench PRIVATE seamline_test_rigs)
target_sources(seamline-bench PRIVATE stabilise_rows.cpp)
target_link_libraries(seamline-bench PRIVATE seamline_test_shaky)
target_sources(seamline-bench PRIVATE compose_rows.cpp)
