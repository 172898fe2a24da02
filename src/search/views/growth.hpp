#pragma once

#include <vector>

#include "search/candidate_sink.hpp"

namespace arcbatt::search {

/// Where the changes spread from some cells, the task of making one step of that. Its program is
/// repeated until nothing changes, or once for each item of a list that is as long as the
/// spreading.
std::vector<Subproblem> growth_views(CandidateSink& sink, Budget& budget);

}  // namespace arcbatt::search
