#pragma once

#include <vector>

#include "search/candidate_sink.hpp"

namespace arcbatt::search {

/// The ways to split each pair into pieces, by objects, boxes, panels, rooms, lines or colours.
/// Each is a task of many small pairs, whose program `for_each` runs on every piece.
std::vector<Subproblem> split_views(CandidateSink& sink, Budget& budget);

}  // namespace arcbatt::search
