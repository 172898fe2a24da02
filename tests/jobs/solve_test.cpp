#include "jobs/solve.hpp"

#include <gtest/gtest.h>

#include "jobs/driver.hpp"

namespace arcbatt::jobs {
namespace {

TEST(SolvePolicy, KeepsAnAnswerWhoseProgramThisBuildCannotRun) {
  // Nothing fits both demos, so the search has nothing to put before it.
  const arc::Grid input{1, 2, {1, 2}};
  Job job;
  job.set.tasks = {{"a", {{input, {1, 1, {3}}}, {input, {1, 1, {4}}}}, {input}}};
  job.set.solutions = {arc::Solution(1)};
  job.solvers = {{"one.py", "def solve(I):\n    return I\n"}};
  const engine::Battery battery = battery_of(job);
  SolveOptions options;
  options.limits.evaluations = 5000;
  const auto policy = solve_policy(options);
  policy->describe(job);

  search::Candidate stored;
  stored.source = "def solve(I):\n    return since_removed(I)\n";
  stored.bits = 80;
  stored.cells_right = 1;
  stored.answers = {{1, 1, {7}}};
  JobState state(std::move(job));
  state.add(search::Record{.findings = {{stored}}});
  state.end_round(state.round_so_far(0));

  cluster::World alone;
  journal::Journal no_journal;
  Driver(alone, state, &battery, no_journal, {}).run(*policy);
  EXPECT_TRUE(state.is_finished);
  EXPECT_GT(state.solve.tasks[0].searched, 0);
  EXPECT_EQ(state.solve.tasks[0].candidates.at(0).source, stored.source);
  EXPECT_EQ(state.solve.tasks[0].candidates.at(0).answers, stored.answers);
}

}  // namespace
}  // namespace arcbatt::jobs
