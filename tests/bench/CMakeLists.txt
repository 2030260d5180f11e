pkg_check_modules(FFmpegPeer REQUIRED IMPORTED_TARGET libavformat libavcodec libavutil)
find_package(TBB REQUIRED)
find_opencv(calib3d stitching)

add_executable(seamline-bench
  bench.cpp busy_rows.cpp busy_watch.cpp calibrate_rows.cpp compose_rows.cpp convert_rows.cpp depth_rows.cpp
  engine_rows.cpp ffmpeg_peer.cpp hevc_rig.cpp live_rows.cpp live_studio_rows.cpp masks_rows.cpp
  opencv_peer.cpp pipeline_rows.cpp scrub_rows.cpp shoots.cpp stabilise_rows.cpp stereo_rows.cpp
  studio_rows.cpp survey_rows.cpp survey_studio_rows.cpp v360.cpp)
target_link_libraries(seamline-bench PRIVATE
  seamline_demo seamline_jobs seamline_masks seamline_project seamline_stitch seamline_ui
  seamline_test_pairs seamline_test_pictures seamline_test_rigs seamline_test_shaky seamline_test_stage
  seamline_test_support
  OpenCV::core OpenCV::imgproc OpenCV::calib3d OpenCV::stitching PkgConfig::FFmpegPeer TBB::tbb
  $<TARGET_NAME_IF_EXISTS:CUDA::cudart_static>)
