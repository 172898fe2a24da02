#pragma once

#include <array>

#include "base/budget.hpp"
#include "search/origin.hpp"
#include "search/problem.hpp"
#include "search/term.hpp"

namespace arcbatt::search {

/// How the programs for a subproblem become programs for the problem that it came from.
struct View {
  /// Makes the subproblem's inputs from the problem's.
  Term before;
  /// Makes the problem's outputs from the subproblem's results `I` and the problem's inputs `J`. Or
  /// it is a loop, which takes the subproblem's program as the function `_0`.
  Term after;
  double bits = 0;
  ViewKind kind = ViewKind::kWhole;

  [[nodiscard]] Term lift(const Term& program) const {
    if (!after.reads(0)) return after.on(program.on(before), Term());
    const Term function = Term::function(program);
    return after.filled({&function, 1});
  }
};

/// A transformed problem, with the way back.
struct Subproblem {
  View view;
  Problem problem;
  /// Its weight when the budget is shared among subproblems without the guide.
  double promise = 1;
  /// What its maker knows that may tell the guide its worth.
  std::array<int, 6> hints{};
};

}  // namespace arcbatt::search
