#include "jobs/check.hpp"

#include <algorithm>
#include <map>

#include "base/text.hpp"

namespace arcbatt::jobs {
namespace {

/// Adds the functions that did not load, the totals and what the engine did.
CheckResult completed(CheckResult result, engine::Engine& engine, const CheckPlan& plan) {
  for (const engine::Rejection& rejection : plan.rejected) {
    const std::string& name = rejection.name.empty() ? rejection.path : rejection.name;
    result.checked.push_back({name, rejection.task_id, {false, rejection.message, 0}, 0});
  }
  for (const Checked& one : result.checked) result.failed += one.verdict.passed ? 0 : 1;
  result.skipped = plan.skipped;
  result.isa = engine.isa();
  result.device = engine.device();
  result.device_note = engine.device_note();
  result.statistics = engine.statistics();
  result.lowering = engine.lowering_summary();
  return result;
}

/// Empty if each submitted grid is among the outputs, which go test by test within a solver.
std::string objection(const std::vector<arc::Grid>& submitted, std::size_t tests,
                      const std::vector<arc::Grid>& outputs) {
  if (submitted.size() != 2 * tests) {
    return "the submission answers " + count_of(submitted.size() / 2, "test input") + ", not " +
           with_commas(tests);
  }
  for (std::size_t n = 0; n < submitted.size(); ++n) {
    std::size_t output = n / 2;
    while (output < outputs.size() && outputs[output] != submitted[n]) output += tests;
    if (output < outputs.size()) continue;
    return "test " + std::to_string(n / 2 + 1) + ": no solver gives attempt_" +
           std::to_string(n % 2 + 1);
  }
  return {};
}

Checked check_answers(engine::Engine& engine, std::uint32_t position,
                      const std::vector<std::uint32_t>& solvers,
                      const std::vector<arc::Grid>& submitted) {
  const arc::Task& task = engine.tasks()[position];
  Checked checked{solvers.empty() ? "no solver" : "", task.id, {}, 0};
  std::vector<engine::Evaluation> batch;
  for (const std::uint32_t solver : solvers) {
    if (!checked.solver.empty()) checked.solver += ", ";
    checked.solver += engine.battery().solvers()[solver].label;
    for (std::size_t test = 0; test < task.test_inputs.size(); ++test) {
      batch.push_back({solver, position, static_cast<std::uint32_t>(task.demos.size() + test)});
    }
  }
  std::vector<engine::Score> scores;
  std::vector<arc::Grid> outputs;
  engine.evaluate(batch, scores, &outputs);
  for (const engine::Score& score : scores)
    checked.verdict.seconds += to_seconds(score.nanoseconds);
  checked.grids = batch.size();
  checked.verdict.why = objection(submitted, task.test_inputs.size(), outputs);
  checked.verdict.passed = checked.verdict.why.empty();
  return checked;
}

}  // namespace

CheckResult run_check(engine::Engine& engine, const CheckPlan& plan, const io::TaskSet& set,
                      int repeats) {
  CheckResult result;
  for (std::uint32_t i = 0; i < plan.tasks.size(); ++i) {
    const std::uint32_t position = plan.tasks[i];
    const arc::Task& task = set.tasks[position];
    std::span<const engine::PairList> further;
    if (const auto at = set.further.find(task.id); at != set.further.end()) further = at->second;
    result.checked.push_back(
        {engine.battery().solvers()[i].label, task.id,
         engine::check_solver(engine, i, position, set.solutions[position], repeats, further),
         task.demos.size() + task.test_inputs.size()});
  }
  return completed(std::move(result), engine, plan);
}

CheckResult check_submission(engine::Engine& engine, const CheckPlan& plan,
                             const io::Submission& submission) {
  std::vector<std::vector<std::uint32_t>> solvers(engine.tasks().size());
  for (std::uint32_t i = 0; i < plan.tasks.size(); ++i) solvers[plan.tasks[i]].push_back(i);
  const auto is_blank = [blank = io::blank_answer()](const arc::Grid& grid) {
    return grid == blank;
  };
  CheckResult result;
  for (std::uint32_t task = 0; task < solvers.size(); ++task) {
    const auto found = submission.find(engine.tasks()[task].id);
    const bool is_there = found != submission.end();
    if (is_there && solvers[task].empty() && std::ranges::all_of(found->second, is_blank)) continue;
    result.checked.push_back(check_answers(engine, task, solvers[task],
                                           is_there ? found->second : std::vector<arc::Grid>()));
  }
  return completed(std::move(result), engine, plan);
}

}  // namespace arcbatt::jobs
