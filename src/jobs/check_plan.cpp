#include "jobs/check_plan.hpp"

#include <set>

#include "base/input_error.hpp"
#include "base/text.hpp"
#include "io/program_file.hpp"

namespace arcbatt::jobs {

std::function<bool(const std::string&)> has_solver_in(const engine::Battery& battery) {
  std::set<std::string> ids;
  for (const engine::Solver& solver : battery.solvers()) ids.insert(io::own_task(solver));
  return [ids = std::move(ids)](const std::string& id) { return ids.contains(id); };
}

CheckPlan plan_check(const engine::Battery& battery, const io::TaskSet& set,
                     const std::vector<std::string>& required_ids) {
  CheckPlan plan;
  std::set<std::string> covered;
  const std::vector<engine::Solver>& solvers = battery.solvers();
  for (std::size_t i = 0; i < solvers.size(); ++i) {
    const std::string id = io::own_task(solvers[i]);
    if (const auto task = io::find_task(set, id)) {
      plan.solvers.push_back(i);
      plan.tasks.push_back(static_cast<std::uint32_t>(*task));
      covered.insert(id);
    } else {
      ++plan.skipped;
    }
  }
  for (engine::Rejection rejection : battery.rejections()) {
    rejection.task_id = io::own_task(rejection);
    if (io::find_task(set, rejection.task_id)) {
      plan.rejected.push_back(rejection);
      covered.insert(rejection.task_id);
    } else if (!rejection.name.empty()) {
      ++plan.skipped;
    }
  }
  for (const std::string& id : required_ids) {
    if (!covered.contains(id)) throw InputError("-i " + id + ": no solver is for this task");
  }
  if (covered.empty()) {
    const engine::Solver& first = solvers.front();
    const std::string id = io::own_task(first);
    throw InputError(first.path + ":" + std::to_string(first.line) +
                     ": nothing to check: " + first.name +
                     (id.empty() ? " names no task, as solve_ID would" : " is for task " + id) +
                     ", and no solver's task is among the " + count_of(set.tasks.size(), "task") +
                     " given, such as " + set.tasks.front().id);
  }
  return plan;
}

}  // namespace arcbatt::jobs
