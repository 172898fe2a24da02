#pragma once

// Variation over the table of operations. It works on the layers that programs give, in the
// search's batch kernels, so a child is neither lowered nor printed unless it is among the best.

#include <cstdint>
#include <span>
#include <vector>

#include "base/random.hpp"
#include "base/stopwatch.hpp"
#include "engine/search_kernels.hpp"
#include "search/near_miss.hpp"

namespace arcbatt::search::evolution {

/// A part of a parent that children can inherit, and what they pay for it.
struct Fragment {
  Term term;
  int bits = 0;
  bool is_parents = false;  ///< Or else it is from a mate, or from another task.
};

struct Litter {
  std::vector<std::uint64_t> tried;  ///< A hash for each program that was run.
  std::vector<NearMiss> best;        ///< A few that give whole grids of the right shapes.
};

/// Runs about `count` programs, each a step on the input, on a fragment or on an earlier one, and
/// then stacks the results in masked layers. The steps are drawn by their bits and the guide's
/// advice. `salt` names the inputs in the hashes. The problem must pass `Values::can_hold`.
Litter vary_by_table(engine::SearchKernels& kernels, const Problem& problem,
                     std::span<const Fragment> fragments, std::size_t count, std::uint64_t salt,
                     Random random, Deadline deadline);

}  // namespace arcbatt::search::evolution
