#pragma once

#include <cstdint>
#include <vector>

#include "io/results/solve_result.hpp"
#include "search/library/entry.hpp"

namespace arcbatt::io {

/// One generation, summed over the tasks. Generation 0 tries the seeds.
struct GenerationReport {
  std::uint64_t tasks = 0;  ///< Those that bred.
  std::uint64_t programs = 0;
  std::uint64_t evaluations = 0;
  // At its end.
  std::uint64_t fitted = 0;
  std::uint64_t grade = 0;  ///< Of each task's best program, as a mean over its demos.
};

/// The job, when the ranks had exchanged their elites.
struct ExchangeReport {
  std::uint64_t generation = 0;  ///< The last one before it.
  std::uint64_t migrants = 0;
  double cpu_seconds = 0;  ///< Of all the ranks.
  double seconds = 0;
  std::uint64_t fitted = 0;
  double score = 0;
};

/// All that `evolve` has found so far.
struct EvolveResult {
  std::vector<search::Shelf> shelves;  ///< In task order.
  SolveResult found;                   ///< Without rounds.
  std::vector<GenerationReport> generations;
  std::vector<ExchangeReport> rounds;
};

}  // namespace arcbatt::io
