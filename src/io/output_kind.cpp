#include "io/output_kind.hpp"

#include <sys/stat.h>

#include <filesystem>
#include <fstream>
#include <optional>
#include <set>

#include "base/input_error.hpp"
#include "base/output_file.hpp"
#include "base/text.hpp"
#include "io/library/store.hpp"

namespace arcbatt::io {
namespace {

namespace fs = std::filesystem;

using Inode = std::pair<dev_t, ino_t>;

std::optional<Inode> inode_of(const std::string& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0) return std::nullopt;
  return std::pair(status.st_dev, status.st_ino);
}

/// Empty for a kind that any output may take the place of.
std::string_view protected_name(FileKind kind) {
  switch (kind) {
    case FileKind::kResults: return "a results file";
    case FileKind::kSubmission: return "a submission";
    case FileKind::kPrograms: return "the programs of a job";
    case FileKind::kCandidates: return "a file of candidates";
    case FileKind::kSteps: return "the steps of a job";
    case FileKind::kJournal: return "a journal";
    case FileKind::kExport: return "the export of a library";
    case FileKind::kReport: return "a report";
    case FileKind::kLibrary: return "a file of a library";
    case FileKind::kTasks: return "a file of tasks";
    case FileKind::kSolvers: return "a solver file that arcbatt did not write";
    case FileKind::kNone:
    case FileKind::kUnknown: break;
  }
  return {};
}

}  // namespace

FileKind kind_of_file(const std::string& path) {
  const std::string target = resolved_path(path);
  if (is_library_name(fs::path(target).filename())) return FileKind::kLibrary;
  std::ifstream file(target, std::ios::binary);
  if (!file) return inode_of(target) ? FileKind::kUnknown : FileKind::kNone;
  std::string start(std::size_t{1} << 16, 0);
  start.resize(file.read(start.data(), std::ssize(start)).gcount());
  if (start.empty()) return FileKind::kNone;

  using Sign = std::pair<std::string_view, FileKind>;
  for (const auto& [sign, kind] :
       {Sign{"\x89HDF", FileKind::kResults}, Sign{"arcbatt journal ", FileKind::kJournal},
        Sign{R"({"format":"arcbatt library")", FileKind::kLibrary},
        Sign{kProgramsHeading, FileKind::kPrograms}, Sign{kExportHeading, FileKind::kExport}}) {
    if (start.starts_with(sign)) return kind;
  }
  const auto has = [&](std::string_view part) { return start.find(part) != std::string::npos; };
  if (has("<title>arcbatt report</title>")) return FileKind::kReport;
  if (lower_case(target).ends_with(".py") || start.starts_with("def ") || has("\ndef ")) {
    return FileKind::kSolvers;
  }
  if (has(R"("attempt_1")")) return FileKind::kSubmission;
  if (has(R"("grid")") && has(R"("confidence")") && !has(R"("input")"))
    return FileKind::kCandidates;
  if (start.starts_with(R"({"task_id":)") && has(R"(,"sentences":[)")) return FileKind::kSteps;
  if (has(R"("program")")) return FileKind::kSolvers;
  return has(R"("input")") ? FileKind::kTasks : FileKind::kUnknown;
}

void check_outputs(const std::vector<Output>& outputs, const std::vector<std::string>& inputs) {
  std::set<std::string> targets;
  std::set<std::optional<Inode>> read;  // Filled only if an output is there already.
  for (const auto& [path, kind] : outputs) {
    const OutputFile trial(path);
    trial.write("\n");  // A full disk still takes an empty file.
    if (!targets.insert(resolved_path(path)).second) trial.fail("another output has the same path");
    if (const auto earlier = inode_of(path)) {
      if (read.empty()) {
        for (const std::string& input : inputs) read.insert(inode_of(input));
      }
      if (read.contains(earlier)) trial.fail("it is an input of this run");
    }
    const FileKind found = kind_of_file(path);
    if (found != kind && !protected_name(found).empty()) {
      trial.fail("it would replace " + std::string(protected_name(found)));
    }
  }
}

std::string set_aside(const std::string& path) {
  std::error_code error;
  const std::string file = fs::is_symlink(path, error) ? resolved_path(path) : path;
  std::string aside;
  for (int n = 1; aside.empty() || inode_of(aside); ++n) aside = file + "." + std::to_string(n);
  fs::rename(file, aside, error);
  if (error) throw InputError(path + ": cannot write: " + error.message());
  return aside;
}

void write_output(const std::string& path, std::string_view text,
                  const std::function<void(const std::string&)>& warn) {
  OutputFile file(path);
  file.write(text);
  if (kind_of_file(path) == FileKind::kUnknown) {
    warn("the earlier " + path + " is now " + set_aside(path) + ", as arcbatt did not write it");
  }
  file.commit();
}

}  // namespace arcbatt::io
