#pragma once

#include <span>
#include <string>
#include <vector>

#include "arc/task.hpp"
#include "search/library/entry.hpp"

// A library is a folder with a file for each shelf: see docs/library.md. Every fault here is an
// `InputError` that names the path.
namespace arcbatt::io {

bool is_library(const std::string& path);

/// Whether a library would take a file of this name for one of its own.
bool is_library_name(const std::string& name);

/// The paths that no output may replace.
std::vector<std::string> library_files(const std::string& folder);

/// Every shelf, by task ID and then by hash. It takes no lock, and a run may be writing.
std::vector<search::Shelf> read_library(const std::string& folder);

/// A shelf for each of `tasks`: the one in `stored`, or else an empty one.
std::vector<search::Shelf> shelves_for(std::span<const arc::Task> tasks,
                                       std::span<const search::Shelf> stored);

/// The one process that may change a library, for as long as this lives. In a job that is rank 0.
class LibraryWriter {
 public:
  /// Makes a library of a folder that is missing or empty. Throws if another process is writing.
  explicit LibraryWriter(std::string folder);
  ~LibraryWriter();
  LibraryWriter(const LibraryWriter&) = delete;
  LibraryWriter& operator=(const LibraryWriter&) = delete;

  /// It is not on a file system without locks.
  [[nodiscard]] bool is_locked() const { return is_locked_; }
  [[nodiscard]] std::vector<search::Shelf> read() const { return read_library(folder_); }

  /// Replaces the stored shelf, all at once. One without entries is removed.
  void replace(const search::Shelf& shelf);

 private:
  std::string folder_;
  int lock_ = -1;
  bool is_locked_ = false;
};

}  // namespace arcbatt::io
