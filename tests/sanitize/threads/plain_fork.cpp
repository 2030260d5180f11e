// QProcess starts a child that shares the parent's memory, which corrupts ThreadSanitizer's state. This gives
// the child a copy instead.
#include <sched.h>

#include <cstdarg>

extern "C" int __interceptor_clone(int (*run)(void*), void* stack, int flags, void* argument, ...);

extern "C" int clone(int (*run)(void*), void* stack, int flags, void* argument, ...) noexcept {
  va_list more;
  va_start(more, argument);
  int* descriptor = va_arg(more, int*);
  va_end(more);
  return __interceptor_clone(run, stack, flags & ~(CLONE_VM | CLONE_VFORK), argument, descriptor, nullptr,
                             nullptr);
}
