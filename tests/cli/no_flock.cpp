// Preloaded, it answers as Lustre does when it is mounted without `flock`.
#include <cerrno>

extern "C" int flock(int /*file*/, int /*operation*/) {
  errno = ENOSYS;
  return -1;
}
