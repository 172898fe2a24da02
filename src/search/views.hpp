#pragma once

#include <vector>

#include "search/candidate_sink.hpp"

namespace arcbatt::search {

/// A transformed problem, with the `view` that turns its programs into programs for the original.
struct Subproblem {
  CandidateSink::View view;
  Problem problem;
  double promise = 1;  ///< Its weight when the budget is shared among subproblems.
};

/// The views that make the demos simpler or more alike: turned upright, with colours renamed, one
/// cell to a block, or with only the part of the output that the rest repeats.
std::vector<Subproblem> simpler_views(const Problem& problem, Budget& budget);

/// The subproblem whose inputs are a near miss's results, and whose outputs are unchanged.
Subproblem view_from(const NearMiss& near_miss, const Problem& problem, double promise);

}  // namespace arcbatt::search
