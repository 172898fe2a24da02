#pragma once

#include <vector>

#include "search/candidate_sink.hpp"

namespace arcbatt::search {

/// The views that make the demos simpler or more alike: turned upright, with colours renamed, one
/// cell to a block, or with only the part of the output that the rest repeats.
std::vector<Subproblem> simpler_views(const Problem& problem, Budget& budget);

/// Those that go on from the nearest misses, and the task without the demo that may be wrong.
std::vector<Subproblem> near_miss_views(const CandidateSink& sink);

/// The subproblem whose inputs are a near miss's results, and whose outputs are unchanged.
Subproblem view_from(const NearMiss& near_miss, const Problem& problem, double promise);

}  // namespace arcbatt::search
