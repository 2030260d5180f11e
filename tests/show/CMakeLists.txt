seamline_library(test_stage SOURCES stage.cpp PUBLIC seamline_jobs seamline_test_workspace)
seamline_test(show LIBRARIES seamline_test_stage)
seamline_test(knock LIBRARIES seamline_test_stage)
seamline_test(cli_live LIBRARIES seamline_test_stage)
add_dependencies(test-cli_live seamline)

add_executable(seamline-soak soak.cpp)
target_link_libraries(seamline-soak PRIVATE seamline_test_stage)
add_dependencies(seamline-soak seamline)
