#pragma once

#include <cstdint>
#include <map>
#include <string_view>
#include <vector>

#include "arc/calibration.hpp"
#include "io/results/run_summary.hpp"
#include "io/results/solve_result.hpp"
#include "search/answers.hpp"

namespace arcbatt::io {

/// The answers and totals that the report and the results file of `solve` share.
struct SolveSummary : JobSummary {
  std::vector<search::Answers> answers;  ///< In task order. They owe nothing to the test outputs.
  std::uint64_t fitted_known = 0;        ///< Fitted tasks with a known test output.
  std::uint64_t fitted_wrong = 0;        ///< Those of them that miss one.
  std::uint64_t exhausted = 0;
  std::map<std::string_view, std::uint64_t> right_by_stage;  ///< Test outputs.
  double expected_score = 0;                                 ///< What the confidences foretell.
  std::uint64_t sure = 0;        ///< Test inputs whose first answer is in the top band.
  arc::Calibration calibration;  ///< Of both attempts, where the output is known.
};

SolveSummary summarise(const TaskSet& set, const SolveResult& result);

/// A job of `solve`, as the writers see it.
struct Solve {
  const TaskSet& set;
  const SolveResult& result;
  const SolveSummary& summary;
  const Provenance& provenance;
};

}  // namespace arcbatt::io
