find_package(TBB REQUIRED)

seamline_library(masks
  SOURCES
    cost_meter.cpp mask_maker.cpp min_cut.cpp optimiser.cpp order_search.cpp outline.cpp seam_cut.cpp
    seam_prices.cpp sight.cpp
  PUBLIC seamline_stitch
  PRIVATE TBB::tbb)
seamline_kernels(seamline_masks mask_kernels.cpp)
add_subdirectory(shot)
