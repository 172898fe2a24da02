#include "io/hdf5/access.hpp"

#include <hdf5.h>

#include <cstdlib>

namespace arcbatt::io {

std::int64_t hdf5_file_access() {
  // After a failed write, the library's clean-up at exit would crash on the half-closed file.
  H5dont_atexit();
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  const hid_t access = H5Pcreate(H5P_FILE_ACCESS);
  // Locks fail on some cluster file systems, and a results file is replaced whole, never changed.
#if H5_VERSION_GE(1, 12, 1) || (H5_VERS_MINOR == 10 && H5_VERS_RELEASE >= 7)
  H5Pset_file_locking(access, false, true);
#else
  setenv("HDF5_USE_FILE_LOCKING", "FALSE", 0);
#endif
  return access;
}

}  // namespace arcbatt::io
