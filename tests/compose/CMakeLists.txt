seamline_test(compose LIBRARIES seamline_compose $<TARGET_NAME_IF_EXISTS:CUDA::cudart_static>)
seamline_test(delivery LIBRARIES seamline_test_workspace seamline_jobs)
add_dependencies(test-delivery seamline)
seamline_test(overlay_window WINDOW LIBRARIES seamline_test_studio seamline_demo seamline_project)
