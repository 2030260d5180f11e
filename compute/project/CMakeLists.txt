find_package(nlohmann_json 3.11 REQUIRED)
find_package(yaml-cpp REQUIRED)
# One call for both would look in the system's folder first, and link a second FFmpeg beside one from elsewhere.
pkg_check_modules(Png REQUIRED IMPORTED_TARGET spng)
pkg_check_modules(Avutil REQUIRED IMPORTED_TARGET libavutil)
pkg_check_modules(GLib REQUIRED IMPORTED_TARGET glib-2.0)

seamline_library(project
  SOURCES
    emor.cpp file_bytes.cpp hugin_lens.cpp hugin_writer.cpp json_reader.cpp json_writer.cpp least_squares.cpp
    lens_fit.cpp mask_budget.cpp pair_calibration.cpp png.cpp project_file.cpp project_folder.cpp respell.cpp
    import/basalt.cpp import/boofcv.cpp import/calibrated_camera.cpp import/crop_frame.cpp import/draft.cpp
    import/field.cpp import/foreign_file.cpp import/hugin.cpp import/hugin_script.cpp import/json_tree.cpp
    import/kalibr.cpp import/media_names.cpp import/middlebury.cpp import/opencv.cpp import/painted_mask.cpp
    import/panotools.cpp import/ptgui_json.cpp import/ptgui_text.cpp import/videostitch.cpp
    import/videostitch_colour.cpp import/videostitch_curve.cpp import/videostitch_lens.cpp import/xml_tree.cpp
    import/yaml_tree.cpp
  PUBLIC seamline_core
  PRIVATE nlohmann_json::nlohmann_json PkgConfig::Avutil PkgConfig::GLib PkgConfig::Png yaml-cpp)
