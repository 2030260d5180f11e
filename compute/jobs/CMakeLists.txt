seamline_library(jobs
  SOURCES crop_job.cpp framing.cpp stabilise_job.cpp
    cube_faces.cpp export_files.cpp export_presets.cpp st_maps.cpp
    export.cpp export_run.cpp feed.cpp footage.cpp input_guard.cpp marks.cpp new_project.cpp presets.cpp rig.cpp
    show/knock_detector.cpp show/knock_watch.cpp show/live_analysis.cpp show/show.cpp show/show_view.cpp
    show/switchboard.cpp
    sound.cpp stage.cpp timeline.cpp
    takes/batch.cpp takes/cards.cpp takes/grouping.cpp takes/shoot.cpp
    depth/depth_export.cpp depth/depth_meter.cpp depth/pair_project.cpp
  PUBLIC seamline_compose seamline_device seamline_live seamline_media seamline_project seamline_stitch
    seamline_stereo)
target_sources(seamline_jobs PRIVATE preset_library.cpp template.cpp)
target_sources(seamline_jobs PRIVATE automatic.cpp first_look.cpp level_job.cpp line_up.cpp rig_guess.cpp)
target_link_libraries(seamline_jobs PUBLIC seamline_layout)
target_sources(seamline_jobs PRIVATE raw_guess/mosaic_levels.cpp raw_guess/raw_bytes.cpp raw_guess/raw_guess.cpp)
target_sources(seamline_jobs PRIVATE key_splice.cpp rescore.cpp shot_job.cpp trouble_job.cpp)
target_link_libraries(seamline_jobs PUBLIC seamline_shot)
target_sources(seamline_jobs PRIVATE mask_files.cpp masks_job.cpp)
target_link_libraries(seamline_jobs PUBLIC seamline_masks)
target_sources(seamline_jobs PRIVATE footage_search.cpp hugin_export.cpp open_with_footage.cpp relink.cpp)
target_sources(seamline_jobs PRIVATE colour_job.cpp sync_clips.cpp sync_job.cpp time_zero.cpp waveform.cpp)
target_link_libraries(seamline_jobs PUBLIC seamline_analysis)
target_sources(seamline_jobs PRIVATE calibrate_job.cpp)
target_link_libraries(seamline_jobs PUBLIC seamline_calibrate seamline_steady)
