#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "arc/task.hpp"
#include "io/bad_inputs.hpp"

namespace arcbatt::io {

struct FoundTask {
  arc::Task task;
  arc::Solution solution;
  std::string group;  ///< The key above the ID in a bundle of bundles, such as "eval".
};

struct FoundSolution {
  std::string id;
  std::vector<arc::Grid> outputs;
};

/// A task that was left out.
struct BadTask {
  std::string id;
  std::optional<std::size_t> tests;  ///< How many test inputs it has, if that can be told.
  std::string group;
};

/// What one file holds. Its kind is told by its content, not by its name.
struct TaskFile {
  std::vector<FoundTask> tasks;
  std::vector<FoundSolution> solutions;
  std::vector<BadTask> bad_tasks;
  bool is_submission = false;
};

/// `text` is UTF-8. `path` is for messages, and names a task that has no other ID. Throws
/// `InputError`, unless the fault lies in one task or line and there is a `leave_out`.
TaskFile parse_task_file(const std::string& path, const std::string& text,
                         const LeaveOut& leave_out = {});

/// By task ID, two grids for each test input.
using Submission = std::map<std::string, std::vector<arc::Grid>>;

/// Throws `InputError`.
Submission parse_submission(const std::string& path, const std::string& text);

}  // namespace arcbatt::io
