seamline_library(test_media SOURCES media_folder.cpp PUBLIC seamline_media seamline_test_support)

foreach(suite video_reading other_reading bad_media find_sources sound writer nvdec)
  seamline_test(${suite} LIBRARIES seamline_test_media)
endforeach()
