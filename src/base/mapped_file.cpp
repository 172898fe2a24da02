#include "base/mapped_file.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "base/input_error.hpp"

namespace arcbatt {

MappedFile::MappedFile(const std::string& path) {
  // A pipe would wait for its writer.
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  std::string fault;
  struct stat status {};
  if (file < 0 || fstat(file, &status) != 0) {
    fault = std::strerror(errno);
  } else if (!S_ISREG(status.st_mode)) {
    fault = "it is not a regular file";
  } else if (status.st_size > 0) {
    size_ = status.st_size;
    start_ = mmap(nullptr, size_, PROT_READ, MAP_PRIVATE, file, 0);
    if (start_ == MAP_FAILED) fault = std::strerror(errno);
  }
  if (file >= 0) close(file);
  if (!fault.empty()) throw InputError(path + ": cannot read: " + fault);
}

MappedFile::~MappedFile() {
  if (size_ > 0) munmap(start_, size_);
}

}  // namespace arcbatt
