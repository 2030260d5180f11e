seamline_library(render
  SOURCES
    opengl.cpp presenter.cpp shared_texture.cpp texture.cpp texture_ring.cpp view_camera.cpp view_mesh.cpp
    depth/depth_camera.cpp depth/depth_presenter.cpp depth/depth_textures.cpp
  PUBLIC seamline_device Qt6::Gui
  PRIVATE seamline_stereo Qt6::OpenGL)
qt_add_resources(seamline_render shaders PREFIX /render FILES view.frag view.vert
  depth/cloud.frag depth/cloud.vert depth/colours.glsl depth/map.frag depth/map.vert)
if(SEAMLINE_WITH_CUDA)
  target_link_libraries(seamline_render PRIVATE CUDA::cudart_static)
endif()
