seamline_test(docs)
target_compile_definitions(test-docs PRIVATE SOURCE_FOLDER="${PROJECT_SOURCE_DIR}")
add_dependencies(test-docs seamline)

seamline_test(structure)

# The objects built for instruction sets that a machine may lack, one path a line.
get_property(libraries GLOBAL PROPERTY SEAMLINE_KERNEL_OBJECTS)
list(FILTER libraries EXCLUDE REGEX "_portable$")
set(objects "")
foreach(library IN LISTS libraries)
  string(APPEND objects "$<JOIN:$<TARGET_OBJECTS:${library}>,\n>\n")
  add_dependencies(test-structure ${library})
endforeach()
file(GENERATE OUTPUT kernel_objects.txt CONTENT "${objects}")
target_compile_definitions(test-structure PRIVATE SOURCE_FOLDER="${PROJECT_SOURCE_DIR}"
  KERNEL_OBJECT_LIST="${CMAKE_CURRENT_BINARY_DIR}/kernel_objects.txt")
