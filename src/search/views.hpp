#pragma once

#include <vector>

#include "search/candidate_sink.hpp"

namespace arcbatt::search {

/// Another problem, whose programs lead to programs for the one that it is a view of.
struct Subproblem {
  CandidateSink::View view;
  Problem problem;
  double promise = 1;  ///< Its claim on the budget, against that of the others.
};

/// The views that make the demos simpler or more alike: turned upright, with colours renamed, one
/// cell to a block, or with only the part of the output that the rest repeats.
std::vector<Subproblem> simpler_views(const Problem& problem, Budget& budget);

/// The view that goes on from a near miss, as its input.
Subproblem view_from(const NearMiss& near_miss, const Problem& problem, double promise);

}  // namespace arcbatt::search
