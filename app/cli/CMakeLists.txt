find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

seamline_library(cli
  SOURCES arguments.cpp cli.cpp command_table.cpp commands.cpp console.cpp info.cpp interruption.cpp
    finish_options.cpp frame_commands.cpp live_command.cpp live_report.cpp
    depth_command.cpp locate.cpp parser.cpp project_output.cpp report.cpp takes_command.cpp values.cpp
  PRIVATE seamline_demo seamline_jobs CLI11::CLI11 nlohmann_json::nlohmann_json)
set_source_files_properties(parser.cpp PROPERTIES COMPILE_DEFINITIONS SEAMLINE_VERSION="${PROJECT_VERSION}")
# Neither is ever hot, and their libraries take long to optimise.
set_source_files_properties(parser.cpp report.cpp PROPERTIES COMPILE_OPTIONS -O0)
target_sources(seamline_cli PRIVATE exchange_commands.cpp)
target_sources(seamline_cli PRIVATE exposure_command.cpp sync_command.cpp)
target_sources(seamline_cli PRIVATE automatic_commands.cpp presets_command.cpp)
target_sources(seamline_cli PRIVATE masks_command.cpp trouble_report.cpp)
target_sources(seamline_cli PRIVATE calibrate_command.cpp)
