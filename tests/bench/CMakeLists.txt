add_executable(seamline-bench bench.cpp)
target_link_libraries(seamline-bench PRIVATE seamline_test_support)

target_sources(seamline-bench PRIVATE engine_rows.cpp v360.cpp)
target_link_libraries(seamline-bench PRIVATE seamline_stitch $<TARGET_NAME_IF_EXISTS:CUDA::cudart_static>)
