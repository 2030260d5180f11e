find_package(TBB REQUIRED)

seamline_library(demo
  SOURCES
    buildings.cpp demo.cpp film.cpp garden.cpp mesh.cpp motion.cpp plants.cpp plate.cpp rig.cpp scene.cpp
    shadow_map.cpp soundscape.cpp textures.cpp triangle_tree.cpp
  PUBLIC seamline_core
  PRIVATE seamline_media seamline_project TBB::tbb)
# Fused multiply-adds would open cracks between triangles.
set_source_files_properties(plate.cpp scene.cpp shadow_map.cpp textures.cpp triangle_tree.cpp
  PROPERTIES COMPILE_OPTIONS "-O3;-fno-math-errno;-fno-trapping-math;-ffp-contract=off")
