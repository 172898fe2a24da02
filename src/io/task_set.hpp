#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "arc/task.hpp"
#include "io/bad_inputs.hpp"

namespace arcbatt::io {

/// How many test inputs each ID has. Kaggle wants an entry for each, attempted or not.
using Questions = std::map<std::string, std::size_t>;

/// The tasks of a job, with the test outputs kept apart from what solvers may see.
struct TaskSet {
  std::vector<arc::Task> tasks;          ///< Sorted by ID, and no ID twice.
  std::vector<arc::Solution> solutions;  ///< Parallel to `tasks`.
  std::vector<std::string> files;        ///< The inputs, which no output may replace.
  Questions questions{};                 ///< Of all the tasks that were read, selected or not.
  /// By ID, the names and lengths of the further lists of pairs with which its tests end.
  std::map<std::string, std::vector<std::pair<std::string, std::size_t>>> further{};
};

struct TaskSources {
  std::vector<std::string> paths;      ///< Files and folders. None means the embedded examples.
  std::vector<std::string> splits;     ///< Of training, evaluation and test. None means all.
  std::vector<std::string> solutions;  ///< Solution files, besides those beside Kaggle's files.
  LeaveOut leave_out{};
  /// For `check`. These tasks get the pairs under their further keys as further tests, and the
  /// others, which will not run, may clash.
  std::function<bool(const std::string& id)> is_checked{};
};

/// Whether it only holds the place of a bad task, so that this counts and gets answers.
inline bool is_stand_in(const arc::Task& task) { return task.demos.empty(); }

struct Selection {
  std::vector<std::string> ids;  ///< None means all.
  std::int64_t start = 0;
  std::int64_t count = 0;  ///< 0 for all; negative for a seeded sample of that many.
  std::uint64_t seed = 0;
};

/// Throws `InputError`, with the file, the task, the place and the cause. Files may disagree on a
/// task that is not selected.
TaskSet load_tasks(const TaskSources& sources, const Selection& selection = {});

/// The same, with a stand-in for each task that was left out and whose ID is known. Whatever gives
/// a score or a submission reads its tasks so.
TaskSet load_all_tasks(const TaskSources& sources, const Selection& selection = {});

Questions questions_of(const TaskSet& set);

/// The position of the task with this ID.
std::optional<std::size_t> find_task(const TaskSet& set, const std::string& id);

/// Applies `ids`, then `start`, then `count`. Throws `InputError` if nothing is left.
TaskSet select_tasks(TaskSet all, const Selection& selection);

}  // namespace arcbatt::io
