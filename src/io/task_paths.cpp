#include "io/task_paths.hpp"

#include <algorithm>
#include <array>
#include <filesystem>
#include <map>
#include <set>

#include "base/input_files.hpp"
#include "base/text.hpp"

namespace arcbatt::io {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kChallenges = "challenges";
constexpr std::string_view kSolutions = "solutions";

/// Whether a file's stem says what the file is, and not which task it is for.
bool is_general_name(const std::string& stem) {
  constexpr std::array<std::string_view, 16> kNames{
      "task", "puzzle", "problem", "challenge",  "data",   "dataset", "example",    "pair",
      "grid", "sample", "index",   "submission", "answer", "attempt", "prediction", "output"};
  std::string name = lower_case(stem);
  if (name.ends_with('s')) name.pop_back();
  return std::ranges::find(kNames, name) != kNames.end();
}

}  // namespace

std::vector<TaskPath> find_task_files(const std::vector<std::string>& arguments) {
  std::vector<TaskPath> files;
  std::vector<bool> in_subfolder;
  std::map<std::string, int> uses;
  for (const std::string& argument : arguments) {
    for (std::string& path : find_files(argument, {".json", ".jsonl", ".ndjson"})) {
      in_subfolder.push_back(path.find('/', argument.size() + 1) != std::string::npos);
      std::string stem = stem_of(path);
      ++uses[stem];
      files.push_back({std::move(path), std::move(stem)});
    }
  }
  // A lone `task.json` keeps its stem, as its folder may be any working folder.
  std::map<std::string, std::set<std::string>> folders;
  for (const TaskPath& file : files) {
    if (uses[file.name] > 1) folders[file.name].insert(folder_name_of(file.path));
  }
  for (std::size_t n = 0; n < files.size(); ++n) {
    auto& [path, name] = files[n];
    const bool is_general = is_general_name(name);
    const bool is_shared = folders.contains(name) && folders[name].size() > 1;
    if (!is_general && (!is_shared || is_arc_id(name))) continue;
    const std::string folder = folder_name_of(path);
    if (is_arc_id(folder) || (is_general && (is_shared || in_subfolder[n]))) name = folder;
  }
  return files;
}

bool is_arc_id(std::string_view name) {
  return name.size() == 8 && name.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

std::string split_named(const std::string& name) {
  if (name == "train" || name == "training") return "training";
  if (name == "eval" || name == "evaluation") return "evaluation";
  return name == "test" ? name : "";
}

std::string split_of_file(const std::string& path) {
  const fs::path file = path;
  const std::string name = lower_case(file.filename());
  if (name.find(kChallenges) != std::string::npos || name.find(kSolutions) != std::string::npos) {
    for (const char* split : {"training", "evaluation", "test"}) {
      if (name.find(split) != std::string::npos) return split;
    }
  }
  return split_named(lower_case(file.parent_path().filename()));
}

std::optional<std::string> solutions_beside(const std::string& challenges) {
  if (challenges.find(kChallenges) == std::string::npos) return std::nullopt;
  fs::path path = without_gz(challenges);
  std::string name = path.filename();
  const std::size_t at = name.rfind(kChallenges);
  if (at == std::string::npos) return std::nullopt;
  path.replace_filename(name.replace(at, kChallenges.size(), kSolutions));
  for (const std::string& solutions : {path.string(), path.string() + ".gz"}) {
    if (std::error_code absent; fs::exists(solutions, absent)) return solutions;
  }
  return std::nullopt;
}

bool seems_one_task(const std::string& path, std::string_view text) {
  const std::string name = lower_case(fs::path(without_gz(path)).filename());
  for (const std::string_view word : {kChallenges, kSolutions, std::string_view("submission")}) {
    if (name.find(word) != std::string::npos) return false;
  }
  // A bundle starts `{"ID": {`.
  const std::size_t second = text.find_first_of("{[", text.find_first_of("{[") + 1);
  return name.ends_with(".json") && (second == std::string_view::npos || text[second] == '[');
}

}  // namespace arcbatt::io
