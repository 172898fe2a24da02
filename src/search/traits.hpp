#pragma once

#include <vector>

#include "ops/features.hpp"
#include "search/term.hpp"

namespace arcbatt::search {

/// A trait that the rules try when they choose or colour objects.
struct UsualTrait {
  ops::Trait trait;
  ops::Kind kind = ops::Kind::kClass;
  double bits = 0;       ///< For naming it.
  bool is_rank = false;  ///< Then 0 is much the likeliest value to ask for.
  int base = -1;         ///< The position of the trait without its last step, if it has a step.
};

/// Some hundreds, those of fewest bits first.
const std::vector<UsualTrait>& usual_traits();

/// As `(SIZE, FROM_HIGHEST)`.
Term trait_term(const ops::Trait& trait);
Term relation_term(ops::Relation relation);

}  // namespace arcbatt::search
