#pragma once

#include "arc/grid.hpp"
#include "learn/network.hpp"

namespace arcbatt::search {

/// Some sixty measures of two pictures and of the change between them. The guide reads a task by
/// those of its demos, and the ranking asks whether an answer's are like them.
learn::Features statistics_of(const arc::Grid& input, const arc::Grid& output);

/// What that takes of a budget.
inline std::uint64_t statistics_cost(const arc::Grid& input, const arc::Grid& output) {
  return 4 + (input.cells.size() + output.cells.size()) / 24;
}

}  // namespace arcbatt::search
