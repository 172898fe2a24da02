#pragma once

// The ways to see a task's inputs as panels, and to tell those apart.

#include <vector>

#include "ops/panel_keys.hpp"
#include "search/patterns/desk.hpp"

namespace arcbatt::search::patterns {

/// A sheet with a ground, taken apart for every input.
struct Panelling {
  Sketch sheet;
  Sketch ground;
  std::vector<Panels> panels;
};

/// A number for each panel of every input.
struct Keying {
  Sketch sketch;
  std::vector<Numbers> keys;

  [[nodiscard]] std::vector<int> test_keys(std::size_t demos) const;
};

/// The input cut at lines, or evenly. Each has from 2 to 128 panels for every input.
std::vector<Sketch> sheets_of(Desk& desk);
/// One for each distinct choice of ground.
std::vector<Panelling> panellings_of(Desk& desk, const Sketch& sheet);
/// The distinct ones, the plain keys before their standings.
std::vector<Keying> keyings_of(Desk& desk, const Panelling& panelling);

}  // namespace arcbatt::search::patterns
