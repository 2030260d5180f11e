# The builds of scripts/sanitize. They use Clang, which instruments the kernels four times as fast as GCC 12.
set(CMAKE_CXX_FLAGS_RELEASE "-O1 -g1 -fno-omit-frame-pointer -D_GLIBCXX_ASSERTIONS")
string(APPEND CMAKE_CXX_FLAGS " -fsanitize=${SEAMLINE_SANITIZE}")
# The lint checks warnings.
add_compile_options(-w)
# Widgets do no heavy work, and compile much faster so.
set_property(TARGET Qt6::Widgets APPEND PROPERTY INTERFACE_COMPILE_OPTIONS -O0)

if(SEAMLINE_SANITIZE STREQUAL thread)
  include_directories(BEFORE ${PROJECT_SOURCE_DIR}/tests/sanitize/threads)
endif()
