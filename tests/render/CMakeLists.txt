seamline_test(render WINDOW LIBRARIES seamline_render seamline_stitch Qt6::OpenGL)
seamline_test(depth_render WINDOW LIBRARIES seamline_render seamline_stereo Qt6::OpenGL)
