#include "io/library/store.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <map>
#include <set>
#include <tuple>

#include "base/input_error.hpp"
#include "base/input_files.hpp"
#include "base/output_file.hpp"
#include "base/text.hpp"
#include "io/library/shelf_json.hpp"
#include "io/results/digest.hpp"

namespace arcbatt::io {
namespace {

// None ends in .json or .py, so a library may lie among tasks or solvers.
constexpr const char* kMarker = "arcbatt.library";
constexpr const char* kShelfEnding = ".shelf";
constexpr const char* kLock = ".lock";

using FileNames = std::set<std::string>;

std::string path_in(const std::string& folder, const std::string& name) {
  return folder + (folder.ends_with('/') ? "" : "/") + name;
}

[[noreturn]] void fail_with_errno(const std::string& what) {
  const int error = errno;
  throw InputError(what + ": " + std::strerror(error));
}

bool is_missing(const std::string& path) {
  struct stat status {};
  return lstat(path.c_str(), &status) != 0 && errno == ENOENT;
}

/// The hash alone tells shelves apart. The ID is for people, so it is cut down to what any file
/// system takes.
std::string file_name(const search::Shelf& shelf) {
  std::string name = lower_case(shelf.task.substr(0, 40));
  for (char& c : name) {
    if ((c < 'a' || c > 'z') && (c < '0' || c > '9')) c = '_';
  }
  return name + "-" + shelf.data + kShelfEnding;
}

/// Some file systems skip a name that is replaced during a listing, so there are two.
FileNames names_in(const std::string& folder) {
  FileNames names;
  for (int pass = 0; pass < 2; ++pass) {
    DIR* const listing = opendir(folder.c_str());
    if (listing == nullptr) fail_with_errno(folder + ": cannot open the library");
    while (const dirent* const item = readdir(listing)) names.insert(item->d_name);
    closedir(listing);
  }
  return names;
}

/// The names of the shelves, unless the folder is not a library that this program can read. One
/// without visible files is an empty library: its first writer may not have got further.
FileNames shelf_names(const std::string& folder) {
  FileNames names = names_in(folder);
  std::erase_if(names, [](const std::string& name) { return name.starts_with('.'); });
  if (names.empty()) return names;
  if (!is_library(folder)) {
    throw InputError(folder + ": not a library: it holds files, but no " + kMarker);
  }
  const std::string marker = path_in(folder, kMarker);
  check_marker(marker, read_text(marker));
  std::erase_if(names, [](const std::string& name) { return !name.ends_with(kShelfEnding); });
  return names;
}

/// Those that a killed writer left. See `OutputFile` for their names.
void remove_drafts(const std::string& folder) {
  for (const std::string& name : names_in(folder)) {
    if (!name.starts_with('.') || !name.ends_with(".tmp")) continue;
    const std::string target = name.substr(0, name.rfind('.', name.size() - 5));
    if (target.ends_with(kShelfEnding) || target.ends_with(kMarker)) {
      unlink(path_in(folder, name).c_str());
    }
  }
}

}  // namespace

bool is_library(const std::string& path) {
  return !path.empty() && access(path_in(path, kMarker).c_str(), F_OK) == 0;
}

bool is_library_name(const std::string& name) {
  return name == kMarker || name.ends_with(kShelfEnding);
}

std::vector<std::string> library_files(const std::string& folder) {
  std::vector<std::string> files{path_in(folder, kMarker), path_in(folder, kLock)};
  for (const std::string& name : shelf_names(folder)) files.push_back(path_in(folder, name));
  return files;
}

std::vector<search::Shelf> read_library(const std::string& folder) {
  std::vector<search::Shelf> shelves;
  for (const std::string& name : shelf_names(folder)) {
    const std::string path = path_in(folder, name);
    std::string text;
    try {
      text = read_text(path);
    } catch (const InputError&) {
      if (is_missing(path)) continue;  // Pruned since the listing.
      throw;
    }
    search::Shelf shelf = parse_shelf(path, text);
    if (name != file_name(shelf)) {
      throw InputError(path + ": this shelf must be named " + file_name(shelf));
    }
    if (!shelf.entries.empty()) shelves.push_back(std::move(shelf));
  }
  std::sort(shelves.begin(), shelves.end(), [](const search::Shelf& a, const search::Shelf& b) {
    return std::tie(a.task, a.data) < std::tie(b.task, b.data);
  });
  return shelves;
}

std::vector<search::Shelf> shelves_for(std::span<const arc::Task> tasks,
                                       std::span<const search::Shelf> stored) {
  std::map<std::string_view, const search::Shelf*> by_data;
  for (const search::Shelf& shelf : stored) by_data[shelf.data] = &shelf;
  std::vector<search::Shelf> shelves;
  for (const arc::Task& task : tasks) {
    search::Shelf shelf{
        task.id, data_hash({&task, 1}), static_cast<std::uint32_t>(task.demos.size()), {}};
    if (const auto at = by_data.find(shelf.data); at != by_data.end()) {
      shelf.entries = at->second->entries;
    }
    shelves.push_back(std::move(shelf));
  }
  return shelves;
}

LibraryWriter::LibraryWriter(std::string folder) : folder_(std::move(folder)) {
  if (folder_.empty()) throw InputError("a library's path cannot be empty");
  if (is_missing(folder_)) make_folder(folder_);
  // Before the lock is made, so that a folder that is refused is not touched.
  shelf_names(folder_);
  lock_ = open(path_in(folder_, kLock).c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
  if (lock_ < 0) fail_with_errno(folder_ + ": cannot write");
  try {
    // The kernel lets go of it when the process ends, however that happens.
    is_locked_ = flock(lock_, LOCK_EX | LOCK_NB) == 0;
    if (!is_locked_ && errno == EWOULDBLOCK) {
      throw InputError(folder_ +
                       ": another process is writing this library; wait for it, or write "
                       "another and use `arcbatt library merge`");
    }
    if (is_locked_) remove_drafts(folder_);
    if (!is_library(folder_)) write_file(path_in(folder_, kMarker), marker_text());
  } catch (...) {
    close(lock_);
    throw;
  }
}

LibraryWriter::~LibraryWriter() { close(lock_); }

void LibraryWriter::replace(const search::Shelf& shelf) {
  const std::string path = path_in(folder_, file_name(shelf));
  if (!shelf.entries.empty()) {
    write_file(path, shelf_text(shelf));
  } else if (unlink(path.c_str()) != 0 && errno != ENOENT) {
    fail_with_errno(path + ": cannot remove");
  }
}

}  // namespace arcbatt::io
