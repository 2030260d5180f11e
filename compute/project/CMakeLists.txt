find_package(nlohmann_json 3.11 REQUIRED)

seamline_library(project
  SOURCES emor.cpp hugin.cpp hugin_script.cpp json_reader.cpp json_writer.cpp project_file.cpp project_folder.cpp
  PUBLIC seamline_core
  PRIVATE nlohmann_json::nlohmann_json)
