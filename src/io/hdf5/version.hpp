#pragma once

#include <string>

namespace arcbatt::io {

/// Of the library in use, like "1.10.8".
std::string hdf5_version();

}  // namespace arcbatt::io
