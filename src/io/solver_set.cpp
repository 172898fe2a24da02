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

[[noreturn]] void fail_without_solvers(const std::string& argument, const Files& files,
                                       const engine::Battery& battery) {
  std::vector<std::string> causes;
  for (const engine::Rejection& rejection : battery.rejections()) {
    if (files.contains(file_of(rejection.path, files))) causes.push_back(rejection.message);
  }
  if (causes.size() == 1) throw InputError(causes.front());
  if (causes.empty()) {
    throw InputError(argument + ": no solver, which is a function such as `def solve(I):`");
  }
  std::string message = argument + ": no solver loads, for " + count_of(causes.size(), "reason");
  causes.resize(std::min(causes.size(), kRejectionsShown));
  for (const std::string& cause : causes) message += "\n  " + cause;
  throw InputError(message);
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
                       const LeaveOut& leave_out) {
  std::vector<engine::SourceFile> sources;
  std::vector<std::string> read;
  std::vector<Files> files_by_argument;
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
      read_or(leave_out, [&] {
        std::string text =
            is_stored ? stored_solvers(path, of_libraries) : read_text(path, kSolverFileLimit);
        std::ranges::move(sources_in(path, std::move(text), leave_out),
                          std::back_inserter(sources));
      });
    }
  }
  if (paths.empty()) sources.push_back(engine::embedded_battery());

  engine::Battery battery(sources);
  const Files all(read.begin(), read.end());
  std::set<std::string_view> yielding;
  for (const engine::Solver& solver : battery.solvers()) yielding.insert(file_of(solver.path, all));
  const bool may_go_on = leave_out && !battery.solvers().empty();
  for (std::size_t i = 0; i < paths.size(); ++i) {
    const Files& files = files_by_argument[i];
    if (std::ranges::any_of(files, [&](const auto& path) { return yielding.contains(path); }))
      continue;
    if (!may_go_on) fail_without_solvers(paths[i], files, battery);
    leave_out(paths[i] + ": no solver loads");
  }
  return {std::move(sources), std::move(battery), std::move(read)};
}

}  // namespace arcbatt::io
