#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "arc/task.hpp"
#include "io/bad_inputs.hpp"

namespace arcbatt::io {

/// The pairs under a key of a task that is for neither its demos nor its tests.
struct FurtherPairs {
  std::string name;  ///< As in `"arc-gen" pair`.
  std::vector<arc::Grid> inputs;
  arc::Solution outputs;

  bool operator==(const FurtherPairs&) const = default;
};

struct FoundTask {
  arc::Task task;
  arc::Solution solution;
  std::vector<FurtherPairs> further;
  std::string key;    ///< In a bundle, where it need not be the ID.
  std::string group;  ///< The key above that in a bundle of bundles, such as "eval".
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

struct TaskFileOptions {
  std::string name{};  ///< For a task that has no other ID. The default is the file's stem.
  std::function<bool(const std::string& id)> wants_further_pairs{};
};

/// `text` is UTF-8, and `path` is for messages. Throws `InputError`, unless the fault lies in one
/// task or line and there is a `leave_out`.
TaskFile parse_task_file(const std::string& path, const std::string& text,
                         const LeaveOut& leave_out = {}, const TaskFileOptions& options = {});

}  // namespace arcbatt::io
