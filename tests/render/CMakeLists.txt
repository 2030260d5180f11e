seamline_test(render WINDOW LIBRARIES seamline_render seamline_stitch Qt6::OpenGL)
