#pragma once

#include <cstddef>
#include <span>
#include <string>

namespace arcbatt {

/// A regular file's bytes, of which only those that are looked at are read.
class MappedFile {
 public:
  /// Throws an `InputError` that names the path.
  explicit MappedFile(const std::string& path);
  ~MappedFile();
  MappedFile(const MappedFile&) = delete;
  MappedFile& operator=(const MappedFile&) = delete;

  [[nodiscard]] std::span<const std::byte> bytes() const {
    return {static_cast<const std::byte*>(start_), size_};
  }

 private:
  void* start_ = nullptr;
  std::size_t size_ = 0;
};

}  // namespace arcbatt
