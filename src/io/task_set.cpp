#include "io/task_set.hpp"

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

#include "base/input_error.hpp"
#include "base/input_files.hpp"
#include "base/text.hpp"
#include "io/submission.hpp"
#include "io/task_file.hpp"
#include "io/task_json.hpp"

namespace arcbatt::io {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kChallenges = "challenges";
constexpr std::string_view kSolutions = "solutions";

constexpr const char* kExamples =
#include "embedded/examples.jsonl.inc"
    ;

/// The split that a folder or a bundle's group stands for, or empty.
std::string split_named(const std::string& name) {
  if (name == "train" || name == "training") return "training";
  if (name == "eval" || name == "evaluation") return "evaluation";
  return name == "test" ? name : "";
}

/// Kaggle's files say their split in their names, and ARC-AGI's repositories in their folders'.
std::string split_of_file(const fs::path& path) {
  const std::string name = lower_case(path.filename());
  if (name.find(kChallenges) != std::string::npos || name.find(kSolutions) != std::string::npos) {
    for (const char* split : {"training", "evaluation", "test"}) {
      if (name.find(split) != std::string::npos) return split;
    }
  }
  return split_named(lower_case(path.parent_path().filename()));
}

/// Where Kaggle keeps the solutions of a challenges file, if they are there.
std::optional<std::string> solutions_beside(const std::string& challenges) {
  if (challenges.find(kChallenges) == std::string::npos) return std::nullopt;
  fs::path path = challenges;
  std::string name = path.filename();
  const std::size_t at = name.rfind(kChallenges);
  if (at == std::string::npos) return std::nullopt;
  path.replace_filename(name.replace(at, kChallenges.size(), kSolutions));
  std::error_code absent;
  return fs::exists(path, absent) ? std::optional(path.string()) : std::nullopt;
}

/// Whether a file that cannot be parsed seems to be one task, which its stem would name. A bundle
/// starts `{"ID": {`.
bool seems_one_task(const fs::path& path, std::string_view text) {
  const std::string name = lower_case(path.filename());
  for (const std::string_view word : {kChallenges, kSolutions, std::string_view("submission")}) {
    if (name.find(word) != std::string::npos) return false;
  }
  const std::size_t second = text.find_first_of("{[", text.find_first_of("{[") + 1);
  return name.ends_with(".json") && (second == std::string_view::npos || text[second] == '[');
}

class Loader {
 public:
  explicit Loader(const TaskSources& sources) : sources_(sources) {}

  TaskSet load(bool with_stand_ins) && {
    if (sources_.paths.empty())
      add("examples.jsonl", "", parse_task_file("examples.jsonl", kExamples));
    for (const std::string& path : sources_.paths) {
      for (const std::string& file : find_files(path, {".json", ".jsonl", ".ndjson"})) read(file);
    }
    report_faults();
    require_tasks();
    if (with_stand_ins) add_stand_ins();
    for (const std::string& path : sources_.solutions) apply_given_solutions(path);
    for (const auto& [path, solution] : found_solutions_) {
      if (!given_.contains(solution.id)) apply(path, solution);
    }
    for (auto& [id, entry] : entries_) {
      set_.tasks.push_back(std::move(entry.task));
      set_.solutions.push_back(std::move(entry.solution));
    }
    return std::move(set_);
  }

 private:
  struct Entry {
    arc::Task task;
    arc::Solution solution;
    std::string task_path;
    std::string solution_path;
  };

  /// What belongs to no split is always wanted.
  [[nodiscard]] bool wants(const std::string& split) const {
    const auto& splits = sources_.splits;
    return splits.empty() || split.empty() || std::count(splits.begin(), splits.end(), split) > 0;
  }

  void read(const std::string& path) {
    if (!read_.insert(path).second) return;
    const std::string split = split_of_file(path);
    TaskFile file;
    if (wants(split)) {
      std::string text;
      bool is_parsed = false;
      read_or(note_fault_, [&] {
        file = parse_task_file(path, text = read_text(path), note_fault_);
        is_parsed = true;
      });
      if (!is_parsed && seems_one_task(path, text)) {
        read_or([](const std::string&) {},
                [&] {
                  check_task_id(path, fs::path(path).stem());
                  file.bad_tasks.push_back({fs::path(path).stem(), {}, {}});
                });
      }
    }
    if (file.is_submission) return;
    set_.files.push_back(path);
    add(path, split, std::move(file));
    if (const auto beside = solutions_beside(path)) read(*beside);
  }

  void add(const std::string& path, const std::string& file_split, TaskFile file) {
    for (FoundTask& found : file.tasks) {
      const std::string split = found.group.empty() ? file_split : split_named(found.group);
      if (!wants(split)) continue;
      splits_found_.insert(split);
      add_task(path, std::move(found));
    }
    for (BadTask& bad : file.bad_tasks) {
      if (bad.group.empty() || wants(split_named(bad.group))) bad_tasks_.push_back(std::move(bad));
    }
    for (FoundSolution& found : file.solutions) {
      found_solutions_.emplace_back(path, std::move(found));
    }
  }

  void add_task(const std::string& path, FoundTask found) {
    const auto [at, is_new] = entries_.try_emplace(found.task.id);
    Entry& entry = at->second;
    if (is_new) {
      entry = {std::move(found.task), std::move(found.solution), path, path};
    } else if (entry.task == found.task) {
      merge(entry, path, found.solution);
    } else {
      throw InputError(path + ": task " + at->first + ": a different task has this ID in " +
                       entry.task_path + "; give one of the files, or choose with --split");
    }
  }

  /// Its test inputs are blank, and there is one unless the task or its solution says otherwise.
  void add_stand_ins() {
    for (const BadTask& bad : bad_tasks_) {
      const auto [at, is_new] = entries_.try_emplace(bad.id);
      if (!is_new) continue;
      at->second.task.id = bad.id;
      set_tests(at->second, bad.tests.value_or(1));
    }
  }

  static void set_tests(Entry& stand_in, std::size_t tests) {
    stand_in.task.test_inputs.resize(tests, blank_answer());
    stand_in.solution.resize(tests);
  }

  static void merge(Entry& entry, const std::string& path, const arc::Solution& solution) {
    for (std::size_t i = 0; i < solution.size(); ++i) {
      if (!solution[i] || solution[i] == entry.solution[i]) continue;
      if (entry.solution[i]) {
        throw InputError(path + ": task " + entry.task.id + ": test output " +
                         std::to_string(i + 1) + " differs from the one in " + entry.solution_path);
      }
      entry.solution[i] = solution[i];
      entry.solution_path = path;
    }
  }

  /// Returns whether the solution's task is loaded.
  bool apply(const std::string& path, const FoundSolution& found) {
    const auto at = entries_.find(found.id);
    if (at == entries_.end()) return false;
    Entry& entry = at->second;
    if (is_stand_in(entry.task)) set_tests(entry, found.outputs.size());
    if (found.outputs.size() != entry.solution.size()) {
      throw InputError(path + ": task " + found.id + ": " +
                       count_of(found.outputs.size(), "test output") + " for the " +
                       count_of(entry.solution.size(), "test input") + " in " + entry.task_path);
    }
    merge(entry, path, arc::Solution(found.outputs.begin(), found.outputs.end()));
    return true;
  }

  void apply_given_solutions(const std::string& path) {
    const TaskFile file = parse_task_file(path, read_text(path));
    set_.files.push_back(path);
    if (file.solutions.empty()) {
      throw InputError(path + ": --solutions needs a file of the form {ID: [grid, ...]}");
    }
    bool used = false;
    for (const FoundSolution& found : file.solutions) {
      used |= apply(path, found);
      given_.insert(found.id);
    }
    if (!used) throw InputError(path + ": none of its IDs is among the tasks");
  }

  void report_faults() const {
    if (faults_.empty()) return;
    if (sources_.leave_out && !entries_.empty()) {
      std::ranges::for_each(faults_, sources_.leave_out);
      return;
    }
    constexpr std::size_t kShown = 10;
    std::string message = faults_[0];
    for (std::size_t n = 1; n < std::min(faults_.size(), kShown); ++n) {
      message.append("\n  ").append(faults_[n]);
    }
    if (faults_.size() > kShown)
      message += "\n  and " + with_commas(faults_.size() - kShown) + " more";
    if (!entries_.empty()) {
      message += "\n  --keep-going runs the other " + count_of(entries_.size(), "task");
    }
    throw InputError(message);
  }

  void require_tasks() const {
    const auto fail = [&](const std::string& cause) {
      std::string paths;
      for (const std::string& path : sources_.paths) paths += (paths.empty() ? "" : ", ") + path;
      if (sources_.paths.size() > 3) paths = count_of(sources_.paths.size(), "path");
      throw InputError((paths.empty() ? "the embedded examples" : paths) + ": " + cause);
    };
    for (const std::string& split : sources_.splits) {
      if (!splits_found_.contains(split)) fail("no task belongs to --split " + split);
    }
    if (entries_.empty()) fail("no tasks, only solutions or a submission");
  }

  const TaskSources& sources_;
  TaskSet set_;
  std::vector<std::string> faults_;
  LeaveOut note_fault_ = [this](const std::string& message) { faults_.push_back(message); };
  std::map<std::string, Entry> entries_;
  std::vector<std::pair<std::string, FoundSolution>> found_solutions_;
  std::vector<BadTask> bad_tasks_;
  std::set<std::string> read_;
  std::set<std::string> splits_found_;
  std::set<std::string> given_;  ///< IDs that --solutions covers, which outranks a file beside.
};

}  // namespace

TaskSet load_tasks(const TaskSources& sources) { return Loader(sources).load(false); }

TaskSet load_all_tasks(const TaskSources& sources) { return Loader(sources).load(true); }

}  // namespace arcbatt::io
