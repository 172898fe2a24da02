#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "arc/score.hpp"
#include "io/results/run_result.hpp"
#include "io/task_set.hpp"

namespace arcbatt::io {

/// The folds over a job's records that the reports and the results file share.
struct JobSummary {
  std::vector<arc::TaskScore> scores;  ///< In task order.
  arc::Scoreboard board;
  std::uint64_t fitted = 0;  ///< Tasks with a program that fits and answers.
  std::uint64_t timed_out = 0;
  std::uint64_t evaluations = 0;
  std::string data_hash;
  std::string digest;
};

struct RunSummary : JobSummary {
  std::uint64_t attempts = 0;
  std::uint64_t failed_attempts = 0;
  std::uint64_t over_budget_attempts = 0;
  std::string first_over_budget;  ///< "SOLVER on TASK: line 3: upscale: ...", if one was kept.
};

RunSummary summarise(const TaskSet& set, const RunResult& result);

/// A finished run, as the writers see it.
struct Run {
  const TaskSet& set;
  const RunResult& result;
  const RunSummary& summary;
  const Provenance& provenance;
};

}  // namespace arcbatt::io
