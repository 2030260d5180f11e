find_package(TBB REQUIRED)

seamline_library(shot
  SOURCES
    blend_weights.cpp detours.cpp field.cpp motion.cpp planner.cpp schedule.cpp seam_judge.cpp trouble.cpp
  PUBLIC seamline_masks
  PRIVATE TBB::tbb)
# Its loops over bytes are vectorised only at this level.
set_source_files_properties(motion.cpp PROPERTIES COMPILE_OPTIONS -O3)
