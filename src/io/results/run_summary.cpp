#include "io/results/run_summary.hpp"

#include "io/results/digest.hpp"

namespace arcbatt::io {

RunSummary summarise(const TaskSet& set, const RunResult& result) {
  RunSummary summary;
  for (const engine::TaskRecord& record : result.records) {
    summary.scores.push_back(
        arc::score_task(set.solutions[record.task], record.answers, record.runners_up));
    summary.board.add(summary.scores.back());
    if (record.solver >= 0) ++summary.fitted;
    if (record.timed_out) ++summary.timed_out;
    const engine::AttemptCounts counts = record.counts();
    summary.attempts += counts.attempts;
    summary.evaluations += counts.evaluations;
    summary.failed_attempts += counts.failed;
    summary.over_budget_attempts += counts.over_budget;
    const auto note = [&](const engine::AttemptRecord& attempt) {
      if (attempt.outcome != engine::Outcome::kOverBudget || !summary.first_over_budget.empty())
        return;
      summary.first_over_budget = result.solvers[attempt.solver].label + " on " +
                                  set.tasks[record.task].id + ": " +
                                  engine::describe(attempt.fault);
    };
    for (const engine::AttemptRecord& attempt : record.attempts) note(attempt);
    for (const engine::PackedAttempts& packed : record.packed) {
      if (packed.first_over_budget) note(*packed.first_over_budget);
    }
  }
  summary.data_hash = data_hash(set.tasks);
  summary.digest = digest(set.tasks, result);
  return summary;
}

}  // namespace arcbatt::io
