#pragma once

#include <cstdint>

namespace arcbatt::io {

/// Sets the library up, and returns a new list of properties for opening or making a file.
std::int64_t hdf5_file_access();

}  // namespace arcbatt::io
