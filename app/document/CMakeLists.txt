seamline_library(document
  SOURCES analysis.cpp auto_stitch.cpp calibrator.cpp camera_edits.cpp document.cpp export_queue.cpp footage_files.cpp history.cpp job_runner.cpp key_edits.cpp loader.cpp
    depth_edits.cpp live_edits.cpp live_session.cpp mask_edits.cpp merge.cpp parameters.cpp point_edits.cpp recovery.cpp reframe_edits.cpp timecode.cpp
  PUBLIC seamline_core Qt6::Core
  PRIVATE seamline_demo seamline_jobs seamline_project)
set_target_properties(seamline_document PROPERTIES AUTOMOC ON)
