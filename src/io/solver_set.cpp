#include "io/solver_set.hpp"

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>
#include <string_view>

#include "base/input_error.hpp"
#include "base/input_files.hpp"
#include "base/text.hpp"
#include "io/library/store.hpp"
#include "io/program_list.hpp"
#include "lang/python/files.hpp"

namespace arcbatt::io {
namespace {

constexpr std::size_t kRejectionsShown = 20;

using Files = std::set<std::string, std::less<>>;

/// The file of a source, whose path has "[LINE]" added if it is a listed program.
std::string_view file_of(std::string_view path, const Files& files) {
  return files.contains(path) ? path : path.substr(0, path.rfind('['));
}

/// One name for all the spellings of a path. A pipe has only its own.
std::string identity_of(const std::string& path) {
  std::error_code error;
  const std::filesystem::path resolved = std::filesystem::canonical(path, error);
  return error ? path : resolved.string();
}

/// The message for when nothing loads from `place`.
std::string no_solver_text(const std::string& place, std::vector<std::string> causes) {
  if (causes.size() == 1) return causes.front();
  if (causes.empty()) return place + ": no solver, which is a function such as `def solve(I):`";
  std::string message = place + ": no solver loads, for " + count_of(causes.size(), "reason");
  causes.resize(std::min(causes.size(), kRejectionsShown));
  for (const std::string& cause : causes) message += "\n  " + cause;
  return message;
}

/// A file's sources. If it has none, `faults` gets the reason. A bad line among good ones is
/// `leave_out`'s matter.
std::vector<engine::SourceFile> read_sources(const std::string& path, const LeaveOut& leave_out,
                                             std::vector<std::string>& faults) {
  std::vector<std::string> own;
  const LeaveOut note = [&](const std::string& message) { own.push_back(message); };
  std::vector<engine::SourceFile> sources;
  read_or(note, [&] {
    std::string text = read_text(path, kSolverFileLimit);
    const bool is_blank = text.find_first_not_of(" \t\r\n") == std::string::npos;
    if (is_blank && stem_of(path) != "__init__")
      note(path + ": the file is empty, so it has no solver");
    if (own.empty()) sources = sources_in(path, std::move(text), note);
  });
  if (own.empty()) return sources;
  if (sources.empty()) {
    faults.push_back(own.front());
  } else if (leave_out) {
    std::ranges::for_each(own, leave_out);
  } else {
    throw InputError(own.front());
  }
  return sources;
}

/// Adds the files of their own folders that the sources import from, and that those do.
void add_imported_files(std::vector<engine::SourceFile>& sources, std::vector<std::string>& read) {
  const auto normal = [](const std::string& path) {
    return std::filesystem::path(path).lexically_normal().string();
  };
  Files known;
  for (const std::string& path : read) known.insert(normal(path));
  for (std::size_t n = 0; n < sources.size(); ++n) {
    for (const std::string& path :
         lang::python::imports_in(sources[n].path, sources[n].text).paths) {
      std::error_code error;
      if (known.contains(normal(path)) || !std::filesystem::is_regular_file(path, error)) continue;
      std::string text = read_text(path, kSolverFileLimit);
      if (!lang::python::is_worth_importing(path, text, sources[n].text)) continue;
      known.insert(normal(path));
      read.push_back(path);
      sources.push_back(
          {path, std::move(text), false, std::string(engine::SourceFile::kImportedOnly)});
    }
  }
}

std::string stored_solvers(const std::string& folder, Programs programs) {
  SolverText file = export_library(read_library(folder), {programs});
  if (file.programs == 0) {
    throw InputError(folder + ": the library holds no program" +
                     (programs == Programs::kFitting ? " that fits its task" : ""));
  }
  return std::move(file.text);
}

}  // namespace

SolverSet load_solvers(const std::vector<std::string>& paths, Programs of_libraries,
                       const LeaveOut& leave_out, const LeaveOut& warn) {
  std::vector<engine::SourceFile> sources;
  std::vector<std::string> read;
  std::vector<std::string> faults;
  std::vector<Files> files_by_argument;
  Files explained;  // The files that yield a solver, or a message that says why not.
  std::map<std::string, std::string> first_spelling;
  for (const std::string& argument : paths) {
    Files& files = files_by_argument.emplace_back();
    const bool is_stored = is_library(argument);
    for (const std::string& path :
         is_stored ? std::vector{argument} : find_files(argument, {".py"})) {
      const auto [at, is_new] = first_spelling.try_emplace(identity_of(path), path);
      files.insert(at->second);
      if (!is_new) continue;
      read.push_back(path);
      const std::size_t earlier_faults = faults.size();
      if (is_stored) {
        read_or(leave_out, [&] { sources.push_back({path, stored_solvers(path, of_libraries)}); });
      } else {
        std::ranges::move(read_sources(path, leave_out, faults), std::back_inserter(sources));
      }
      if (faults.size() > earlier_faults) explained.insert(path);
    }
  }
  if (paths.empty()) sources.push_back(engine::embedded_battery());
  add_imported_files(sources, read);

  engine::Battery battery(sources);
  if (battery.solvers().empty()) {
    for (const engine::Rejection& one : battery.rejections()) faults.push_back(one.message);
    const std::string place = paths.size() == 1 ? paths[0] : count_of(paths.size(), "path");
    throw InputError(no_solver_text(place, std::move(faults)));
  }
  const Files all(read.begin(), read.end());
  for (const auto& one : battery.solvers()) explained.emplace(file_of(one.path, all));
  for (const auto& one : battery.rejections()) explained.emplace(file_of(one.path, all));
  for (std::size_t i = 0; i < paths.size(); ++i) {
    const auto is_explained = [&](const std::string& path) { return explained.contains(path); };
    if (std::ranges::any_of(files_by_argument[i], is_explained)) continue;
    faults.push_back(no_solver_text(paths[i], {}));
  }
  for (const std::string& fault : faults) {
    read_or(leave_out ? leave_out : warn, [&] { throw InputError(fault); });
  }
  return {std::move(sources), std::move(battery), std::move(read)};
}

}  // namespace arcbatt::io
