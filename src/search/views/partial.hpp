#pragma once

#include <optional>
#include <vector>

#include "search/candidate_sink.hpp"

namespace arcbatt::search {

/// The tasks of making only some of the changes: those to or from one colour, or all the others.
/// A program for one of them is a first step, or is joined with one for another.
std::vector<Subproblem> partial_views(const Problem& problem, Budget& budget);

/// Where `frame` crops the inputs to the outputs' shapes: the task of drawing each output in that
/// place, with the rest of the input still in sight.
std::optional<Subproblem> in_place_view(const NearMiss& frame, CandidateSink& sink, Budget& budget);

}  // namespace arcbatt::search
