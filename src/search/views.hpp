#pragma once

#include <vector>

#include "search/notebook.hpp"

namespace arcbatt::search {

/// Another problem, whose programs lead to programs for the one that it is a view of.
struct Outlook {
  Notebook::View view;
  Problem problem;
  double promise = 1;  ///< Its claim on the budget, against that of the others.
};

/// The views that make the demos simpler or more alike: turned upright, with colours renamed, one
/// cell to a block, or with only the part of the output that the rest repeats.
std::vector<Outlook> simpler_views(const Problem& problem, Meter& meter);

/// The view that goes on from a draft, as its input.
Outlook view_from(const Draft& draft, const Problem& problem, double promise);

}  // namespace arcbatt::search
