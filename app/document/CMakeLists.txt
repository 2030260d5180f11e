seamline_library(document
  SOURCES document.cpp history.cpp job_runner.cpp
  PUBLIC seamline_core Qt6::Core)
set_target_properties(seamline_document PROPERTIES AUTOMOC ON)
