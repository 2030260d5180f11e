find_package(Qt6 REQUIRED COMPONENTS Multimedia)

seamline_library(preview
  SOURCES
    detail.cpp film_maker.cpp inspection.cpp live_seams.cpp picture_maker.cpp preview.cpp preview_worker.cpp
    preview_worker_live.cpp seam_work.cpp sound_player.cpp stitch_line.cpp transport.cpp
    depth/depth_pace.cpp depth/depth_preview.cpp
    tint/canvas.cpp tint/paint_pictures.cpp tint/seam_maps.cpp tint/shares.cpp tint/surface.cpp
    tint/tint_maker.cpp
  PUBLIC seamline_document seamline_jobs Qt6::Core
  PRIVATE Qt6::Multimedia)
set_target_properties(seamline_preview PROPERTIES AUTOMOC ON)
# Their loops over pixels are written for the compiler to vectorise.
set_source_files_properties(
  tint/canvas.cpp tint/paint_pictures.cpp tint/seam_maps.cpp tint/shares.cpp tint/surface.cpp
  PROPERTIES COMPILE_OPTIONS -O3)
