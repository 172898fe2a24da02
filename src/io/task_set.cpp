#include "io/task_set.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "base/input_error.hpp"
#include "base/input_files.hpp"
#include "base/text.hpp"
#include "io/submission.hpp"
#include "io/task_file.hpp"
#include "io/task_json.hpp"
#include "io/task_paths.hpp"

namespace arcbatt::io {
namespace {

constexpr const char* kExamples =
#include "embedded/examples.jsonl.inc"
    ;

class Loader {
 public:
  explicit Loader(const TaskSources& sources) : sources_(sources) {}

  TaskSet load(const Selection& selection, bool with_stand_ins) && {
    if (sources_.paths.empty())
      add("examples.jsonl", "", parse_task_file("examples.jsonl", kExamples));
    for (const TaskPath& file : find_task_files(sources_.paths)) read(file);
    report_faults();
    require_tasks();
    if (with_stand_ins) add_stand_ins();
    for (const std::string& path : sources_.solutions) apply_given_solutions(path);
    for (const auto& [path, solution] : found_solutions_) {
      if (!given_.contains(id_of(path, solution))) apply(path, solution);
    }
    for (auto& [id, entry] : entries_) {
      for (FurtherPairs& pairs : entry.further) {
        set_.further[id].emplace_back(pairs.name, pairs.inputs.size());
        std::ranges::move(pairs.inputs, std::back_inserter(entry.task.test_inputs));
        std::ranges::move(pairs.outputs, std::back_inserter(entry.solution));
      }
      set_.tasks.push_back(std::move(entry.task));
      set_.solutions.push_back(std::move(entry.solution));
    }
    set_.questions = questions_of(set_);
    TaskSet selected = select_tasks(std::move(set_), selection);
    for (const auto& [id, message] : clashes_) {
      const bool will_run = !sources_.is_checked || sources_.is_checked(id);
      if (will_run && find_task(selected, id)) throw InputError(message);
    }
    return selected;
  }

 private:
  struct Entry {
    arc::Task task;
    arc::Solution solution;
    std::vector<FurtherPairs> further;
    std::string split;
    std::string task_path;
    std::string solution_path;
  };

  /// What belongs to no split is always wanted.
  [[nodiscard]] bool wants(const std::string& split) const {
    const auto& splits = sources_.splits;
    return splits.empty() || split.empty() || std::count(splits.begin(), splits.end(), split) > 0;
  }

  void read(const TaskPath& source) {
    const std::string& path = source.path;
    if (!read_.insert(path).second) return;
    const std::string split = split_of_file(path);
    TaskFile file;
    if (wants(split)) {
      std::string text;
      bool is_parsed = false;
      read_or(note_fault_, [&] {
        file = parse_task_file(path, text = read_text(path), note_fault_,
                               {source.name, sources_.is_checked});
        is_parsed = true;
      });
      if (!is_parsed && seems_one_task(path, text)) {
        read_or([](const std::string&) {},
                [&] {
                  check_task_id(path, source.name);
                  file.bad_tasks.push_back({source.name, {}, {}});
                });
      }
    }
    if (file.is_submission) return;
    set_.files.push_back(path);
    add(path, split, std::move(file));
    if (const auto beside = solutions_beside(path)) read({*beside, {}});
  }

  void add(const std::string& path, const std::string& file_split, TaskFile file) {
    for (FoundTask& found : file.tasks) {
      const std::string split = found.group.empty() ? file_split : split_named(found.group);
      if (!wants(split)) continue;
      splits_found_.insert(split);
      add_task(path, split, std::move(found));
    }
    for (BadTask& bad : file.bad_tasks) {
      if (bad.group.empty() || wants(split_named(bad.group))) bad_tasks_.push_back(std::move(bad));
    }
    for (FoundSolution& found : file.solutions) {
      found_solutions_.emplace_back(path, std::move(found));
    }
  }

  void add_task(const std::string& path, const std::string& split, FoundTask found) {
    const auto [at, is_new] = entries_.try_emplace(found.task.id);
    auto& [id, entry] = *at;
    if (!found.key.empty() && found.key != id) renamed_[found.key].emplace(id, path);
    if (is_new) {
      entry = {std::move(found.task),
               std::move(found.solution),
               std::move(found.further),
               split,
               path,
               path};
    } else if (entry.task == found.task) {
      merge(entry, path, found.solution);
      for (FurtherPairs& pairs : found.further) {
        if (std::ranges::count(entry.further, pairs) == 0)
          entry.further.push_back(std::move(pairs));
      }
    } else if (!found.key.empty() && found.solution.empty() && path != entry.task_path) {
      note_clash(path, id,
                 "different pairs are under this key in " + entry.task_path +
                     R"(; if each file is one task, name its keys "train" and "test")");
    } else {
      const bool splits_differ = !split.empty() && !entry.split.empty() && split != entry.split;
      note_clash(path, id,
                 "a different task has this ID in " + entry.task_path +
                     "; give one of the files, or choose " +
                     (splits_differ ? "with --split" : "other tasks with -i"));
    }
  }

  /// It is an error only if the task is to run.
  void note_clash(const std::string& path, const std::string& id, const std::string& cause) {
    clashes_.try_emplace(id, path + ": task " + id + ": " + cause);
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

  void merge(Entry& entry, const std::string& path, const arc::Solution& solution) {
    for (std::size_t i = 0; i < solution.size(); ++i) {
      if (!solution[i] || solution[i] == entry.solution[i]) continue;
      if (entry.solution[i]) {
        return note_clash(path, entry.task.id,
                          "test output " + std::to_string(i + 1) + " differs from the one in " +
                              entry.solution_path);
      }
      entry.solution[i] = solution[i];
      entry.solution_path = path;
    }
  }

  /// A file of solutions has the keys of its bundle, though the tasks there may name themselves.
  [[nodiscard]] const std::string& id_of(const std::string& path,
                                         const FoundSolution& found) const {
    const auto at = renamed_.find(found.id);
    if (at == renamed_.end() || entries_.contains(found.id)) return found.id;
    if (at->second.size() == 1) return at->second.begin()->first;
    for (const auto& [id, bundle] : at->second) {
      if (solutions_beside(bundle) == path) return id;
    }
    throw InputError(path + ": " + found.id + " is the key of several tasks; use their IDs");
  }

  /// Returns whether the solution's task is loaded.
  bool apply(const std::string& path, const FoundSolution& found) {
    const auto at = entries_.find(id_of(path, found));
    if (at == entries_.end()) return false;
    Entry& entry = at->second;
    if (is_stand_in(entry.task)) set_tests(entry, found.outputs.size());
    if (found.outputs.size() == entry.solution.size()) {
      merge(entry, path, arc::Solution(found.outputs.begin(), found.outputs.end()));
    } else {
      note_clash(path, at->first,
                 count_of(found.outputs.size(), "test output") + " for the " +
                     count_of(entry.solution.size(), "test input") + " in " + entry.task_path);
    }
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
      given_.insert(id_of(path, found));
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
  std::map<std::string, std::string> clashes_;  ///< By ID, the first message.
  /// By a bundle's key that is no ID, the IDs under it and their files.
  std::map<std::string, std::map<std::string, std::string>> renamed_;
  std::vector<BadTask> bad_tasks_;
  std::set<std::string> read_;
  std::set<std::string> splits_found_;
  std::set<std::string> given_;  ///< IDs that --solutions covers, which outranks a file beside.
};

}  // namespace

TaskSet load_tasks(const TaskSources& sources, const Selection& selection) {
  return Loader(sources).load(selection, false);
}

TaskSet load_all_tasks(const TaskSources& sources, const Selection& selection) {
  return Loader(sources).load(selection, true);
}

Questions questions_of(const TaskSet& set) {
  Questions questions;
  for (const arc::Task& task : set.tasks) questions[task.id] = task.test_inputs.size();
  return questions;
}

}  // namespace arcbatt::io
