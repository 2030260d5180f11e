find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

seamline_library(cli
  SOURCES
    arguments.cpp cli.cpp command_table.cpp common_options.cpp console.cpp finish_options.cpp interruption.cpp
    parser.cpp project_output.cpp report.cpp values.cpp
    commands/automatic_commands.cpp commands/calibrate_command.cpp commands/commands.cpp
    commands/depth_command.cpp commands/depth_report.cpp commands/exchange_commands.cpp
    commands/exposure_command.cpp commands/farm_commands.cpp commands/frame_commands.cpp commands/info.cpp
    commands/live_command.cpp commands/live_report.cpp commands/locate.cpp commands/masks_command.cpp
    commands/presets_command.cpp commands/sync_command.cpp commands/takes_command.cpp commands/trouble_report.cpp
    reference/completion.cpp reference/manual_page.cpp reference/reference.cpp
  PRIVATE seamline_demo seamline_jobs CLI11::CLI11 nlohmann_json::nlohmann_json)
set_source_files_properties(parser.cpp reference/manual_page.cpp
  PROPERTIES COMPILE_DEFINITIONS SEAMLINE_VERSION="${PROJECT_VERSION}")
# Neither is ever hot, and their libraries take long to optimise.
set_source_files_properties(parser.cpp report.cpp PROPERTIES COMPILE_OPTIONS -O0)
