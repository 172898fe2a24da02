#pragma once

#include <string>

namespace arcbatt {

/// Makes this process the only one that may write a path, for as long as it lives. The lock is on a
/// hidden file beside the path, as an output is replaced and not rewritten.
class OutputLock {
 public:
  /// Waits up to `seconds` for another job to let go, and then throws `InputError`. It removes
  /// the drafts that a killed job left.
  OutputLock(const std::string& path, double seconds);
  ~OutputLock();
  OutputLock(const OutputLock&) = delete;
  OutputLock& operator=(const OutputLock&) = delete;

  /// It is not on a file system without locks.
  [[nodiscard]] bool is_held() const { return is_held_; }

 private:
  bool try_lock(const std::string& path);

  std::string lock_path_;
  int file_ = -1;
  bool is_held_ = false;
  bool was_left_ = false;  ///< The hidden file was there already.
};

/// The warning for a path whose lock is not held.
std::string no_locks_text(const std::string& path);

}  // namespace arcbatt
