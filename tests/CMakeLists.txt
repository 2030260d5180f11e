# seamline_test(NAME [WINDOW] [SOURCES ...] LIBRARIES ...): the Qt Test suite in NAME_test.cpp, as the
# program test-NAME. A WINDOW suite gets a display of its own.
function(seamline_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "WINDOW" "" "SOURCES;LIBRARIES")
  add_executable(test-${name} ${name}_test.cpp ${arg_SOURCES})
  set_target_properties(test-${name} PROPERTIES AUTOMOC ON)
  target_link_libraries(test-${name} PRIVATE seamline_test_support ${arg_LIBRARIES})
  if(arg_WINDOW)
    add_test(NAME ${name} COMMAND xvfb-run --auto-servernum "--server-args=-screen 0 1600x1000x24"
      $<TARGET_FILE:test-${name}>)
  else()
    add_test(NAME ${name} COMMAND test-${name})
  endif()
  set_tests_properties(${name} PROPERTIES TIMEOUT 600)
endfunction()

add_subdirectory(support)
foreach(suite core device stitch project media demo jobs render document preview viewport ui cli structure bench)
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${suite}/CMakeLists.txt)
    add_subdirectory(${suite})
  endif()
endforeach()
