seamline_library(viewport
  SOURCES annotation.cpp display.cpp grip.cpp ink.cpp outline.cpp repaint_hold.cpp stage.cpp
    steering.cpp view_request.cpp viewport.cpp viewport_input.cpp
  PUBLIC seamline_preview seamline_render Qt6::OpenGLWidgets
  PRIVATE seamline_document)
set_target_properties(seamline_viewport PROPERTIES AUTOMOC ON)
