#pragma once

#include <cstdint>
#include <string>
#include <string_view>

// Every fault here is an `InputError` that names the path.
namespace arcbatt {

/// A file that is written under a temporary name, its *draft*, so that an earlier one lasts until
/// `commit`.
class OutputFile {
 public:
  /// Creates the parent folders and an empty draft.
  explicit OutputFile(std::string path);
  /// Removes the draft, unless it was committed.
  ~OutputFile();
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  [[nodiscard]] const std::string& draft() const { return draft_; }
  void write(std::string_view bytes) const;
  void commit();
  [[noreturn]] void fail(const std::string& cause) const;

 private:
  std::string path_;
  std::string target_;  ///< `path_` with links followed.
  std::string draft_;
};

/// Absolute, with links followed.
std::string resolved_path(const std::string& path);

/// Replaces the file at `path`, all at once.
void write_file(const std::string& path, std::string_view bytes);

/// With its parents, unless it is there.
void make_folder(const std::string& path);

/// Makes sure that a file of `size` bytes could be written at `path`, beside any that is there.
void check_room(const std::string& path, std::uint64_t size);

}  // namespace arcbatt
