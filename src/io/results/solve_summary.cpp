#include "io/results/solve_summary.hpp"

#include "io/results/digest.hpp"

namespace arcbatt::io {
namespace {

void add_confidences(SolveSummary& summary, const search::Answers& answers,
                     const arc::Solution& solution) {
  for (std::size_t test = 0; test < solution.size(); ++test) {
    summary.sure += answers.confidence(test, 1) >= arc::Calibration::kSure ? 1 : 0;
    for (const search::RankedAnswer& answer : answers.choices[test]) {
      summary.expected_score += answer.confidence / static_cast<double>(solution.size());
      if (!solution[test]) continue;
      summary.calibration.add(answer.confidence,
                              solution[test] == answers.programs[answer.candidate].answers[test]);
    }
  }
}

}  // namespace

SolveSummary summarise(const TaskSet& set, const SolveResult& result) {
  SolveSummary summary;
  for (std::size_t n = 0; n < result.tasks.size(); ++n) {
    const search::TaskProgress& standing = result.tasks[n];
    search::Answers& answers =
        summary.answers.emplace_back(search::answer_task(set.tasks[n], standing.candidates));
    if (is_stand_in(set.tasks[n])) {
      // Missing no demo of none is no fit.
      for (search::Candidate& program : answers.programs) program.demos_wrong = 1;
    }
    const arc::Solution& solution = set.solutions[n];
    const std::vector<arc::Grid> first = answers.grids(1);
    const std::vector<arc::Grid> second = answers.grids(2);
    const arc::TaskScore score = arc::score_task(solution, first, second);
    summary.scores.push_back(score);
    summary.board.add(score);
    add_confidences(summary, answers, solution);
    for (std::size_t test = 0; test < solution.size(); ++test) {
      if (solution[test] != first[test] && solution[test] != second[test]) continue;
      const int attempt = solution[test] == first[test] ? 1 : 2;
      ++summary.right_by_stage[answers.origin(answers.program_for(test, attempt))];
    }
    if (answers.fits()) {
      ++summary.fitted;
      if (score.known > 0) ++summary.fitted_known;
      if (score.right < score.known) ++summary.fitted_wrong;
    }
    if (standing.timed_out) ++summary.timed_out;
    if (standing.exhausted) ++summary.exhausted;
    summary.evaluations += standing.evaluations;
  }
  summary.data_hash = data_hash(set.tasks);
  summary.digest = digest(set.tasks, result);
  return summary;
}

}  // namespace arcbatt::io
