seamline_library(compose
  SOURCES
    assets.cpp composer.cpp cube_file.cpp overlay_baker.cpp overlay_picture.cpp placement.cpp
  PUBLIC seamline_media seamline_stitch
  PRIVATE seamline_project)
seamline_kernels(seamline_compose compose_kernels.cpp)
set_source_files_properties(overlay_picture.cpp
  PROPERTIES COMPILE_OPTIONS "-O3;-fno-math-errno;-fno-trapping-math")
