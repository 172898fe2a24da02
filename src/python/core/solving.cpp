#include "python/core/solving.hpp"

#include <utility>

#include "explain/explanation.hpp"
#include "jobs/driver.hpp"
#include "jobs/solve.hpp"

namespace arcbatt::python {

search::Answers solve(const arc::Task& task, const search::TaskLimits& limits, std::size_t top,
                      const engine::Options& options) {
  cluster::World alone;
  jobs::SolveOptions solving;
  solving.limits = limits;
  const auto policy = jobs::solve_policy(solving);
  jobs::Job job;
  job.set.tasks = {task};
  job.set.solutions = {arc::Solution(task.test_inputs.size())};
  job.solvers = {engine::embedded_battery()};
  const engine::Battery battery = jobs::battery_of(job);
  job.battery_size = battery.solvers().size();
  policy->describe(job);

  jobs::JobState state(std::move(job));
  jobs::journal::Journal no_journal;
  jobs::Driver(alone, state, &battery, no_journal, {{options}, limits.seconds}).run(*policy);
  search::Answers answers =
      search::answer_task(task, std::move(state.solve.tasks[0].candidates), top);
  for (std::size_t n = 0; n < answers.found; ++n) {
    answers.programs[n].source = explain::readable(answers.programs[n].source, task);
  }
  return answers;
}

}  // namespace arcbatt::python
