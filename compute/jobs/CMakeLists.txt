seamline_library(jobs
  SOURCES
    analyses/calibrate_job.cpp analyses/colour_dips.cpp analyses/colour_job.cpp analyses/colour_meter.cpp
    analyses/colour_tracks.cpp analyses/crop_job.cpp analyses/level_job.cpp analyses/stabilise_job.cpp
    analyses/sync_clips.cpp analyses/sync_job.cpp analyses/time_zero.cpp
    depth/depth_export.cpp depth/depth_meter.cpp depth/pair_project.cpp
    export/cube_faces.cpp export/export.cpp export/export_files.cpp export/export_presets.cpp
    export/export_run.cpp export/framing.cpp export/hugin_export.cpp export/input_guard.cpp export/recipe.cpp
    export/st_maps.cpp
    farm/farm.cpp farm/farm_folder.cpp farm/program.cpp farm/slurm.cpp farm/tasks.cpp farm/watch.cpp
    footage/feed.cpp footage/footage.cpp footage/marks.cpp footage/sound.cpp footage/stage.cpp
    footage/timeline.cpp footage/waveform.cpp
    raw_guess/mosaic_levels.cpp raw_guess/raw_bytes.cpp raw_guess/raw_guess.cpp
    seams/key_splice.cpp seams/mask_files.cpp seams/masks_job.cpp seams/rescore.cpp seams/shot_job.cpp
    seams/trouble_job.cpp
    setup/automatic.cpp setup/first_look.cpp setup/footage_search.cpp setup/line_up.cpp setup/new_project.cpp
    setup/open_with_footage.cpp setup/preset_library.cpp setup/presets.cpp setup/relink.cpp setup/rig.cpp
    setup/rig_guess.cpp setup/template.cpp
    show/knock_detector.cpp show/knock_watch.cpp show/live_analysis.cpp show/show.cpp show/show_view.cpp
    show/switchboard.cpp
    takes/batch.cpp takes/cards.cpp takes/grouping.cpp takes/shoot.cpp
  PUBLIC
    seamline_analysis seamline_calibrate seamline_compose seamline_device seamline_layout seamline_live
    seamline_masks seamline_media seamline_project seamline_shot seamline_steady seamline_stereo
    seamline_stitch)
