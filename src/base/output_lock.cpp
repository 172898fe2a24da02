#include "base/output_lock.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <cstring>
#include <filesystem>
#include <thread>

#include "base/input_error.hpp"
#include "base/output_file.hpp"

namespace arcbatt {
namespace {

namespace fs = std::filesystem;

/// See `OutputFile` for their names.
void remove_drafts(const fs::path& target) {
  const std::string start = "." + target.filename().string() + ".";
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(target.parent_path(), ignored)) {
    const std::string name = entry.path().filename();
    const std::size_t end = name.find_first_not_of("0123456789", start.size());
    if (name.starts_with(start) && end != std::string::npos && name.substr(end) == ".tmp") {
      fs::remove(entry.path(), ignored);
    }
  }
}

bool is_at(int file, const std::string& path) {
  struct stat opened {};
  struct stat named {};
  return fstat(file, &opened) == 0 && stat(path.c_str(), &named) == 0 &&
         opened.st_ino == named.st_ino;
}

}  // namespace

OutputLock::OutputLock(const std::string& path, double seconds) {
  const fs::path target = resolved_path(path);
  lock_path_ = target.parent_path() / ("." + target.filename().string() + ".lock");
  const auto give_up = std::chrono::steady_clock::now() + std::chrono::duration<double>(seconds);
  while (!try_lock(path)) {
    if (std::chrono::steady_clock::now() >= give_up) {
      throw InputError(path + ": cannot write: another job is writing it");
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
  if (is_held_ && was_left_) remove_drafts(target);
}

OutputLock::~OutputLock() {
  unlink(lock_path_.c_str());
  close(file_);
}

bool OutputLock::try_lock(const std::string& path) {
  for (;;) {
    was_left_ = access(lock_path_.c_str(), F_OK) == 0;
    file_ = open(lock_path_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (file_ < 0) throw InputError(path + ": cannot write: " + std::strerror(errno));
    // The kernel lets go of it when the process ends, however that happens.
    is_held_ = flock(file_, LOCK_EX | LOCK_NB) == 0;
    const bool is_taken = !is_held_ && errno == EWOULDBLOCK;
    // Its last holder may have removed the file since it was opened.
    if (is_held_ ? is_at(file_, lock_path_) : !is_taken) return true;
    close(file_);
    if (is_taken) return false;
  }
}

std::string no_locks_text(const std::string& path) {
  return path + ": its file system has no locks, so another job could write it too";
}

}  // namespace arcbatt
