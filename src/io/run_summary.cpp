#include "io/run_summary.hpp"

#include "io/digest.hpp"

namespace arcbatt::io {

RunSummary summarise(const TaskSet& set, const RunResult& result) {
  RunSummary summary;
  for (const engine::TaskRecord& record : result.records) {
    summary.scores.push_back(
        arc::score_task(set.solutions[record.task], record.answers, record.runners_up));
    summary.board.add(summary.scores.back());
    if (record.solver >= 0) ++summary.fitted;
    if (record.timed_out) ++summary.timed_out;
    summary.attempts += record.attempts.size();
    for (const engine::AttemptRecord& attempt : record.attempts) {
      summary.evaluations += attempt.evaluations;
      if (attempt.outcome == engine::Outcome::kFailed) ++summary.failed_attempts;
      if (attempt.outcome == engine::Outcome::kOverBudget && ++summary.over_budget_attempts == 1) {
        summary.first_over_budget = result.solvers[attempt.solver].label + " on " +
                                    set.tasks[record.task].id + ": " +
                                    engine::describe(attempt.fault);
      }
    }
  }
  summary.data_hash = data_hash(set.tasks);
  summary.digest = digest(set.tasks, result);
  return summary;
}

}  // namespace arcbatt::io
