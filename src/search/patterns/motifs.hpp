#pragma once

#include <vector>

#include "search/patterns/demo_matcher.hpp"

namespace arcbatt::search::patterns {

/// The input, and the distinct small pictures in it from which an output might be built: its
/// figure, its colours' parts and its outstanding objects and panels.
std::vector<LazyTerm> motifs_of(const DemoMatcher& matcher);

}  // namespace arcbatt::search::patterns
