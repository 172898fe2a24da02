#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "ops/picture.hpp"

namespace arcbatt::search {

/// A task, or a view of one, as a stage sees it. Every grid has cells, colours from 0 to 9, and at
/// most 128 a side, and there is at least one demo.
struct Problem {
  std::vector<arc::Grid> inputs;   ///< The demos', and then the test inputs.
  std::vector<arc::Grid> outputs;  ///< The demos'.

  [[nodiscard]] std::size_t demos() const { return outputs.size(); }
  [[nodiscard]] bool keeps_shape() const {
    return std::equal(outputs.begin(), outputs.end(), inputs.begin(), ops::same_shape);
  }
};

}  // namespace arcbatt::search
