seamline_test(atomic_file LIBRARIES seamline_core)
seamline_test(lens LIBRARIES seamline_core)
seamline_test(values LIBRARIES seamline_core)
