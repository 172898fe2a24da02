#include "base/append_file.hpp"

#include <fcntl.h>
#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <utility>
#include <vector>

#include "base/input_error.hpp"

namespace arcbatt {

AppendFile::AppendFile(std::string path, std::uint64_t size)
    : path_(std::move(path)),
      file_(open(path_.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0666)),
      size_(size) {
  if (file_ < 0) fail(errno);
  const auto end = static_cast<off_t>(size);
  if (lseek(file_, 0, SEEK_END) != end && ftruncate(file_, end) != 0) {
    const int error = errno;
    close(file_);
    fail(error);
  }
}

AppendFile::~AppendFile() { close(file_); }

void AppendFile::append(std::initializer_list<std::span<const std::byte>> parts) {
  std::vector<iovec> rest;
  std::uint64_t end = size_;
  for (const std::span<const std::byte> part : parts) {
    rest.push_back({const_cast<std::byte*>(part.data()), part.size()});
    end += part.size();
  }
  for (std::uint64_t at = size_; at < end;) {
    const ssize_t written =
        pwritev(file_, rest.data(), static_cast<int>(rest.size()), static_cast<off_t>(at));
    if (written < 0 && errno == EINTR) continue;
    if (written <= 0) fail(written < 0 ? errno : ENOSPC);
    at += written;
    for (auto left = static_cast<std::size_t>(written); iovec & part : rest) {
      const std::size_t taken = std::min(left, part.iov_len);
      part = {static_cast<std::byte*>(part.iov_base) + taken, part.iov_len - taken};
      left -= taken;
    }
  }
  size_ = end;
}

void AppendFile::sync() const {
  // Some file systems have no such call.
  if (fdatasync(file_) != 0 && errno != EINVAL) fail(errno);
}

void AppendFile::fail(int error) const {
  throw InputError(path_ + ": cannot write: " + std::strerror(error));
}

}  // namespace arcbatt
