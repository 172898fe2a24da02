#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

// What an output may replace. Every fault here is an `InputError` that names the path.
namespace arcbatt::io {

enum class FileKind : std::uint8_t {
  kNone,  ///< There is no file, or an empty one.
  kResults,
  kSubmission,
  kPrograms,
  kCandidates,
  kSteps,
  kJournal,
  kExport,
  kReport,
  kLibrary,
  kTasks,
  kSolvers,  ///< That arcbatt did not write.
  kUnknown,
};

// How the solver files that arcbatt writes begin.
inline constexpr std::string_view kProgramsHeading = "# Written by arcbatt solve.";
inline constexpr std::string_view kExportHeading = "# From an arcbatt library.";

/// By its start. A library's files are known by their names, even before they exist.
FileKind kind_of_file(const std::string& path);

struct Output {
  std::string path;
  FileKind kind = FileKind::kNone;
};

/// Makes sure, before any work, that each output can be written, and that it replaces no input, no
/// other output and no file of another known kind.
void check_outputs(const std::vector<Output>& outputs, const std::vector<std::string>& inputs);

/// Renames a file to `PATH.1`, or the next such name that is free, and returns that name.
std::string set_aside(const std::string& path);

/// Replaces the file all at once. One of an unknown kind is set aside, and `warn` is told where.
void write_output(const std::string& path, std::string_view text,
                  const std::function<void(const std::string&)>& warn);

}  // namespace arcbatt::io
