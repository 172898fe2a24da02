#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>

namespace arcbatt {

/// A file that grows at its end. It has no buffer, so what is appended outlives a killed process.
/// Every fault is an `InputError` that names the path.
class AppendFile {
 public:
  /// Makes the file if need be, and cuts it down to `size`.
  AppendFile(std::string path, std::uint64_t size);
  ~AppendFile();
  AppendFile(const AppendFile&) = delete;
  AppendFile& operator=(const AppendFile&) = delete;

  /// Without what an `append` that failed has left.
  [[nodiscard]] std::uint64_t size() const { return size_; }
  void append(std::initializer_list<std::span<const std::byte>> parts);
  /// Waits until it is on the disk.
  void sync() const;

 private:
  [[noreturn]] void fail(int error) const;

  std::string path_;
  int file_;
  std::uint64_t size_;
};

}  // namespace arcbatt
