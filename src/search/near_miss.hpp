#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "search/problem.hpp"
#include "search/term.hpp"

namespace arcbatt::search {

/// A program that gives the right shape on every demo, and the wrong colours on some.
struct NearMiss {
  Term term;
  double bits = 0;
  std::vector<arc::Grid> grids;  ///< Its result on each input.
  std::size_t cells_wrong = 0;
};

/// Nothing if one of `grids` is no picture, or lacks its demo's shape.
std::optional<NearMiss> near_miss_of(const Problem& problem, const Term& term, double bits,
                                     std::vector<arc::Grid> grids);

}  // namespace arcbatt::search
