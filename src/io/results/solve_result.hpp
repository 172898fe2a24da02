#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "io/results/run_result.hpp"
#include "search/rounds.hpp"

namespace arcbatt::io {

struct RoundReport {
  // Its own units.
  std::uint64_t tasks = 0;
  std::uint64_t evaluations = 0;
  std::uint64_t timed_out = 0;

  // The job, at the round's end.
  double seconds = 0;
  std::uint64_t fitted = 0;
  double score = 0;
};

/// All that `solve` has found so far.
struct SolveResult {
  std::vector<search::TaskProgress> tasks;
  std::vector<RoundReport> rounds;  ///< The battery's first.
  Effort effort;

  /// Its round must be among the `rounds`.
  void add(search::Record record) {
    RoundReport& round = rounds.at(record.round);
    search::TaskProgress& standing = tasks.at(record.task);
    const bool is_first = record.round >= standing.next_round;
    round.tasks += is_first ? 1 : 0;
    round.evaluations += record.findings.evaluations;
    round.timed_out += record.findings.timed_out && (is_first || !standing.timed_out) ? 1 : 0;
    standing.add(std::move(record));
  }
};

}  // namespace arcbatt::io
