#pragma once

#include <string>

// A checksum of a whole file, kept at its end, where HDF5 does not look.
namespace arcbatt::io {

/// Returns whether it could be read and written.
[[nodiscard]] bool append_checksum(const std::string& path);

/// False also for a file that has no checksum.
bool has_broken_checksum(const std::string& path);

}  // namespace arcbatt::io
