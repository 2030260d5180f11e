seamline_library(render
  SOURCES opengl.cpp presenter.cpp shared_texture.cpp texture.cpp texture_ring.cpp view_camera.cpp
    view_mesh.cpp
  PUBLIC seamline_device Qt6::Gui
  PRIVATE Qt6::OpenGL)
qt_add_resources(seamline_render shaders PREFIX /render FILES view.frag view.vert)
if(SEAMLINE_WITH_CUDA)
  target_link_libraries(seamline_render PRIVATE CUDA::cudart_static)
endif()
