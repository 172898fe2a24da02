#include "base/output_file.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>

#include "base/input_error.hpp"
#include "base/text.hpp"

namespace arcbatt {
namespace {

namespace fs = std::filesystem;

fs::path resolved(const std::string& path) { return fs::weakly_canonical(fs::absolute(path)); }

}  // namespace

OutputFile::OutputFile(std::string path) : path_(std::move(path)) {
  try {
    if (fs::is_directory(path_) || path_.ends_with('/')) fail("it is a folder");
    // Renaming over a device or a pipe would replace it.
    if (fs::exists(path_) && !fs::is_regular_file(path_)) fail("it is not a regular file");
    const fs::path target = resolved(path_);
    fs::create_directories(target.parent_path());
    target_ = target;
    // Hidden, so that a draft in a folder of tasks is never read as one.
    draft_ = target.parent_path() /
             ("." + target.filename().string() + "." + std::to_string(getpid()) + ".tmp");
  } catch (const fs::filesystem_error& error) {
    fail(error.code().message());
  }
  write("");
}

OutputFile::~OutputFile() {
  if (!draft_.empty()) std::remove(draft_.c_str());
}

void OutputFile::write(std::string_view bytes) const {
  std::FILE* file = std::fopen(draft_.c_str(), "wb");
  if (file == nullptr) fail(std::strerror(errno));
  const bool written = std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size();
  if (std::fclose(file) != 0 || !written) fail(std::strerror(errno));
}

void OutputFile::commit() {
  if (std::rename(draft_.c_str(), target_.c_str()) != 0) fail(std::strerror(errno));
  draft_.clear();
}

void OutputFile::fail(const std::string& cause) const {
  throw InputError(path_ + ": cannot write: " + cause);
}

std::string resolved_path(const std::string& path) {
  try {
    return resolved(path);
  } catch (const fs::filesystem_error& error) {
    throw InputError(path + ": cannot write: " + error.code().message());
  }
}

void write_file(const std::string& path, std::string_view bytes) {
  OutputFile file(path);
  file.write(bytes);
  file.commit();
}

void make_folder(const std::string& path) {
  std::error_code error;
  fs::create_directories(path, error);
  if (error) throw InputError(path + ": cannot write: " + error.message());
}

void check_room(const std::string& path, std::uint64_t size) {
  const auto refuse = [&](int error, std::uint64_t room) {
    throw InputError(path + ": cannot write: " + std::strerror(error) + ": it will take over " +
                     with_commas(size) + " bytes, and there is room for " + with_commas(room));
  };
  rlimit limit{};
  if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur < size) refuse(EFBIG, limit.rlim_cur);
  std::error_code error;
  const fs::space_info space = fs::space(fs::path(resolved_path(path)).parent_path(), error);
  // Some file systems report no size at all.
  if (!error && space.capacity > 0 && space.free < size) refuse(ENOSPC, space.free);
}

}  // namespace arcbatt
