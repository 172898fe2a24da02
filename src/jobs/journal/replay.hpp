#pragma once

#include <span>
#include <string>

#include "base/mapped_file.hpp"
#include "jobs/state.hpp"

// Reading a journal. Every fault is an `InputError`.
namespace arcbatt::jobs::journal {

/// A journal's bytes, in the present version whichever wrote it.
class JournalFile {
 public:
  explicit JournalFile(const std::string& path) : file_(path) {}

  [[nodiscard]] std::span<const std::byte> bytes();
  /// Whether the bytes are not those on the disk.
  [[nodiscard]] bool is_upgraded() const { return upgraded_.has_value(); }

 private:
  MappedFile file_;
  std::optional<Bytes> upgraded_;
};

/// Reads no further than the heading.
Job job_of(std::span<const std::byte> file);

/// What a file's frames add up to, less any torn tail. It refuses frames that no job could have
/// written, and a file without any.
JobState replay(std::span<const std::byte> file);

/// The journal at `path`, which a job may be writing. A fault names the path.
JobState load(const std::string& path);

}  // namespace arcbatt::jobs::journal
