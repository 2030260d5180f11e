// A leak in a library that has been unloaded has no name, so leaks.txt could not tell Mesa's from ours.
#include <dlfcn.h>

extern "C" int dlclose(void* /*library*/) noexcept {
  return 0;
}
