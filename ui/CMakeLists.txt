add_subdirectory(widgets)

seamline_library(ui
  SOURCES
    studio.cpp
    calibrate_panel/calibrate_panel.cpp calibrate_panel/evidence_overlay.cpp calibrate_panel/evidence_view.cpp
    calibrate_panel/horizon_tool.cpp calibrate_panel/stage_list.cpp
    camera_panel/camera_panel.cpp camera_panel/preset_button.cpp
    colour_panel/colour_panel.cpp colour_panel/gain_table.cpp
    depth_panel/depth_canvas.cpp depth_panel/depth_legend.cpp depth_panel/depth_panel.cpp
    depth_panel/depth_panel_export.cpp depth_panel/depth_text.cpp depth_panel/depth_view.cpp
    export/destination.cpp export/export_commands.cpp export/export_dialog.cpp export/export_types.cpp
    export/exporter.cpp export/farm_section.cpp
    export/preset_choices.cpp export/queue_window.cpp export/snapshot.cpp
    export/takes_dialog.cpp
    format_panel/display_image.cpp format_panel/file_section.cpp format_panel/format_panel.cpp
    format_panel/format_scope.cpp format_panel/format_text.cpp format_panel/guess_grid.cpp
    format_panel/histogram.cpp format_panel/live_section.cpp format_panel/raw_picture.cpp
    format_panel/sensor_section.cpp format_panel/signal_section.cpp
    frame_panel/crop_section.cpp frame_panel/frame_panel.cpp frame_panel/reframe_section.cpp
    frame_panel/steady_section.cpp
    inputs/input_delegate.cpp inputs/input_list.cpp
    live_panel/camera_dialogs.cpp live_panel/destination_dialog.cpp live_panel/destinations_section.cpp
    live_panel/health_lanes.cpp live_panel/input_fields.cpp live_panel/inputs_section.cpp
    live_panel/live_commands.cpp live_panel/live_notices.cpp live_panel/live_panel.cpp
    live_panel/live_strip.cpp live_panel/live_text.cpp live_panel/sound_meter.cpp
    masks_panel/brush_tool.cpp masks_panel/files_section.cpp masks_panel/mask_tool.cpp
    masks_panel/masks_panel.cpp masks_panel/order_section.cpp masks_panel/paint_section.cpp
    masks_panel/parallax_section.cpp masks_panel/polygon_tool.cpp masks_panel/seam_tool.cpp
    masks_panel/seams_wait.cpp masks_panel/settings_sections.cpp masks_panel/view_rows.cpp
    output_panel/output_monitor.cpp output_panel/output_panel.cpp output_panel/sound_section.cpp
    overlay_panel/overlay_files.cpp overlay_panel/overlay_list.cpp overlay_panel/overlay_panel.cpp
    overlay_panel/overlay_tool.cpp
    point_editor/pair_pictures.cpp point_editor/point_commands.cpp point_editor/point_editor.cpp
    point_editor/point_pane.cpp
    sync/sync_view.cpp sync/waveform_lanes.cpp
    takes/takes_window.cpp
    timeline/film_lane.cpp timeline/key_lane.cpp timeline/key_lane_menu.cpp timeline/key_lane_paint.cpp
    timeline/key_rows.cpp timeline/lane.cpp timeline/lane_grid.cpp timeline/marker_lane.cpp timeline/ruler.cpp
    timeline/seam_lanes.cpp timeline/sound_lane.cpp timeline/time_axis.cpp timeline/timeline_bar.cpp
    timeline/trouble_lane.cpp timeline/trouble_watch.cpp
    window/editor.cpp window/editor_calibration.cpp window/editor_depth.cpp window/editor_live.cpp
    window/editor_panels.cpp window/exchange_commands.cpp window/file_commands.cpp window/history_list.cpp
    window/main_window.cpp window/main_window_takes.cpp window/notice_area.cpp window/panel_rail.cpp
    window/preferences.cpp window/shortcut_list.cpp window/status_bar.cpp window/view_bar.cpp
    window/welcome_page.cpp
  PUBLIC seamline_jobs seamline_preview seamline_viewport seamline_widgets Qt6::OpenGLWidgets)
set_target_properties(seamline_ui PROPERTIES AUTOMOC ON)
set_source_files_properties(studio.cpp PROPERTIES COMPILE_DEFINITIONS SEAMLINE_VERSION="${PROJECT_VERSION}")
