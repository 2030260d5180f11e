add_executable(seamline main.cpp)
target_link_libraries(seamline PRIVATE seamline_cli seamline_ui)
