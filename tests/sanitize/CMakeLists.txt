if(SEAMLINE_SANITIZE STREQUAL thread)
  add_library(seamline_hand_overs STATIC threads/qt_hand_overs.cpp)
  target_link_libraries(seamline_hand_overs PRIVATE Qt6::Core)
  file(STRINGS threads/qt_hand_overs.cpp symbols REGEX "\"_ZN")
  list(TRANSFORM symbols REPLACE ".*\"(_ZN[^\"]*)\".*" "LINKER:--wrap=\\1")
  target_link_options(seamline_hand_overs INTERFACE ${symbols})
  # Whatever has both threads and Qt uses the document.
  target_link_libraries(seamline_document PUBLIC $<LINK_LIBRARY:WHOLE_ARCHIVE,seamline_hand_overs>)
endif()
