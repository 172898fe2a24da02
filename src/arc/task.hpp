#pragma once

#include <optional>
#include <string>
#include <vector>

#include "arc/grid.hpp"

namespace arcbatt::arc {

struct Pair {
  Grid input;
  Grid output;

  bool operator==(const Pair&) const = default;
};

/// What a solver may see of a task. It has no place for test outputs.
struct Task {
  std::string id;
  std::vector<Pair> demos;
  std::vector<Grid> test_inputs;

  bool operator==(const Task&) const = default;
};

/// A task's test outputs, one per test input, where known. Only scoring reads them.
using Solution = std::vector<std::optional<Grid>>;

}  // namespace arcbatt::arc
