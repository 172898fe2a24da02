#pragma once

// The ways to see a task's inputs as panels, and to tell those apart.

#include <vector>

#include "ops/panel_keys.hpp"
#include "search/patterns/demo_matcher.hpp"

namespace arcbatt::search::patterns {

/// One way to cut every input into panels, with a choice of their background.
struct Panelling {
  LazyTerm sheet;
  LazyTerm ground;
  std::vector<Panels> panels;
};

/// A number for each panel of every input.
struct PanelKeys {
  LazyTerm guess;
  std::vector<Numbers> keys;

  [[nodiscard]] std::vector<int> test_keys(std::size_t demos) const;
};

/// The input cut at lines, or evenly. Each has from 2 to 128 panels for every input.
std::vector<LazyTerm> sheets_of(DemoMatcher& matcher);
/// One for each distinct choice of ground.
std::vector<Panelling> panellings_of(DemoMatcher& matcher, const LazyTerm& sheet);
/// The distinct keyings, the plain keys before those that rank them.
std::vector<PanelKeys> keyings_of(DemoMatcher& matcher, const Panelling& panelling);

}  // namespace arcbatt::search::patterns
