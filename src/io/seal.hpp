#pragma once

#include <string>

// A checksum of a whole file, kept at its end, where HDF5 does not look.
namespace arcbatt::io {

/// Returns whether it could be read and written.
[[nodiscard]] bool append_seal(const std::string& path);

/// False also for a file that has no seal.
bool has_broken_seal(const std::string& path);

}  // namespace arcbatt::io
