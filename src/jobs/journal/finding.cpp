#include "jobs/journal/finding.hpp"

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

#include "base/input_error.hpp"
#include "base/output_file.hpp"
#include "jobs/journal/frames.hpp"
#include "jobs/journal/replay.hpp"

namespace arcbatt::jobs::journal {
namespace {

namespace fs = std::filesystem;

constexpr const char* kEnding = ".journal";

fs::path link_for(const fs::path& output) {
  return output.parent_path() / ("." + output.filename().string());
}

/// By resolved path, whether each has the name or the link of one of the `outputs`.
std::map<std::string, bool> journals_near(const std::vector<std::string>& outputs) {
  std::error_code error;
  std::set<fs::path> folders{fs::current_path(error)};
  std::set<fs::path> own;
  for (const fs::path output : outputs) {
    folders.insert(output.parent_path());
    own.insert({output, link_for(output)});
  }
  std::map<std::string, bool> found;
  for (const fs::path& folder : folders) {
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
      if (entry.path().extension() != kEnding || !entry.is_regular_file(error)) continue;
      found[resolved_path(entry.path())] |= own.contains(entry.path());
    }
  }
  return found;
}

struct Match {
  bool is_same_job = false;
  bool shares_output = false;
  fs::file_time_type written;
  std::string path;

  auto operator<=>(const Match&) const = default;
};

}  // namespace

std::string path_beside(std::string output) {
  while (output.size() > 1 && output.ends_with('/')) output.pop_back();
  // `--library .` has no name to add to.
  if (output.ends_with('.')) output = fs::path(resolved_path(output + "/x")).parent_path();
  return output + kEnding;
}

std::string find_journal(const std::string& usual, Job& job, std::optional<std::size_t> own_library,
                         std::list<OutputLock>& locks, double seconds) {
  const std::string resolved = resolved_path(usual);
  std::vector<Match> matches;
  for (const auto& [path, is_named] : journals_near(job.outputs)) {
    try {
      JournalFile file(path);
      const Job then = job_of(file.bytes());
      const auto own = std::pair(job.solvers, job.kept);
      inherit_solvers(then, job, own_library);
      const bool is_same = differences(then, job).empty();
      std::tie(job.solvers, job.kept) = own;
      const bool shares =
          is_named || std::ranges::find_first_of(then.outputs, job.outputs) != then.outputs.end();
      if (is_delivered(file.bytes()) ? !(is_same && shares) : !(is_same || shares)) continue;
      std::error_code ignored;
      matches.push_back({is_same, shares, fs::last_write_time(path, ignored), path});
    } catch (const InputError&) {
      // If nothing better turns up, its reader says what is wrong with it.
      if (is_named) matches.push_back({false, true, {}, path});
    }
  }
  std::ranges::sort(matches, std::greater());
  for (const Match& match : matches) {
    if (match.path == resolved) break;
    try {
      locks.emplace_back(match.path, seconds);
      return fs::proximate(match.path);
    } catch (const InputError&) {
      // A job that is at work on the same tasks for other outputs is not this one.
      if (match.shares_output) throw;
    }
  }
  return usual;
}

void add_links(const std::string& journal, std::span<const std::string> outputs) {
  const fs::path target = resolved_path(journal);
  remove_links(outputs);
  for (const fs::path output : outputs) {
    if (target.extension() == kEnding && target.parent_path() == output.parent_path()) continue;
    std::error_code ignored;  // Not every file system has links.
    fs::create_symlink(target.lexically_relative(output.parent_path()), link_for(output), ignored);
  }
}

void remove_links(std::span<const std::string> outputs) {
  std::error_code ignored;
  for (const std::string& output : outputs) {
    if (fs::is_symlink(link_for(output), ignored)) fs::remove(link_for(output), ignored);
  }
}

}  // namespace arcbatt::jobs::journal
