find_package(Qt6 REQUIRED COMPONENTS Multimedia)

seamline_library(preview
  SOURCES detail.cpp picture_maker.cpp preview.cpp preview_worker.cpp sound_player.cpp transport.cpp
  PUBLIC seamline_jobs Qt6::Core
  PRIVATE Qt6::Multimedia)
set_target_properties(seamline_preview PROPERTIES AUTOMOC ON)
