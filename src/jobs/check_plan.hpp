#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "engine/battery.hpp"
#include "io/task_set.hpp"

namespace arcbatt::jobs {

/// Which solvers `check` runs on which tasks.
struct CheckPlan {
  std::vector<std::size_t> solvers;  ///< Positions in the battery, ascending.
  std::vector<std::uint32_t> tasks;  ///< Parallel to `solvers`.
  /// Functions that did not load, and whose task did. They fail.
  std::vector<engine::Rejection> rejected;
  std::uint64_t skipped = 0;  ///< Functions whose task is not loaded.
};

/// Tells whether a task's ID is that of one of the battery's solvers.
std::function<bool(const std::string&)> has_solver_in(const engine::Battery& battery);

/// Throws `InputError` if there is nothing to check, or nothing for one of `required_ids`.
CheckPlan plan_check(const engine::Battery& battery, const io::TaskSet& set,
                     const std::vector<std::string>& required_ids);

}  // namespace arcbatt::jobs
