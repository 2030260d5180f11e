seamline_library(document
  SOURCES
    analysis.cpp auto_stitch.cpp calibrator.cpp camera_names.cpp document.cpp export_queue.cpp footage_files.cpp history.cpp
    job_runner.cpp live_session.cpp loader.cpp merge.cpp recovery.cpp timecode.cpp
    edits/camera_edits.cpp edits/depth_edits.cpp edits/key_edits.cpp edits/live_edits.cpp edits/mask_edits.cpp
    edits/parameters.cpp edits/point_edits.cpp edits/reframe_edits.cpp
  PUBLIC seamline_core Qt6::Core
  PRIVATE seamline_demo seamline_jobs seamline_project)
set_target_properties(seamline_document PROPERTIES AUTOMOC ON)
