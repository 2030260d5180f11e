seamline_test(live_logic LIBRARIES seamline_live)
seamline_test(live_local SOURCES counted_clip.cpp usb_camera.cpp LIBRARIES seamline_live)
seamline_test(live_streams SOURCES bad_server.cpp counted_clip.cpp LIBRARIES seamline_live)
