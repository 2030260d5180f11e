pkg_check_modules(Swscale REQUIRED IMPORTED_TARGET GLOBAL libswscale libavutil)

# The benchmark checks its results with these too.
seamline_library(test_pictures
  SOURCES exact_conversion.cpp pictures.cpp swscale.cpp
  PUBLIC seamline_device
  PRIVATE PkgConfig::Swscale)

seamline_test(convert LIBRARIES seamline_test_pictures)
seamline_test(depth LIBRARIES seamline_test_pictures)
seamline_test(light LIBRARIES seamline_test_pictures)
seamline_test(mosaic LIBRARIES seamline_test_pictures Qt6::Gui)
