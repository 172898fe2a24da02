#pragma once

#include "io/results/digest.hpp"
#include "io/results/evolve_result.hpp"
#include "io/results/solve_summary.hpp"

namespace arcbatt::io {

/// Its digest covers the shelves too.
inline SolveSummary summarise(const TaskSet& set, const EvolveResult& result) {
  SolveSummary summary = summarise(set, result.found);
  summary.digest = digest_of_both(summary.digest, digest(result.shelves));
  return summary;
}

/// A job of `evolve`, as the writers see it.
struct Evolve {
  const TaskSet& set;
  const EvolveResult& result;
  const SolveSummary& summary;
  const Provenance& provenance;
};

}  // namespace arcbatt::io
