#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "ops/picture.hpp"
#include "search/term.hpp"

namespace arcbatt::search {

inline bool is_searchable(const arc::Grid& grid) {
  return arc::is_picture(grid) && ops::is_allowed_shape(grid.height, grid.width);
}

/// A task, or a view of one, as a stage sees it. Every grid has cells, colours from 0 to 9, and at
/// most 128 a side, and there is at least one demo.
struct Problem {
  std::vector<arc::Grid> inputs;   ///< The demos', and then the test inputs.
  std::vector<arc::Grid> outputs;  ///< The demos'.

  [[nodiscard]] std::size_t demos() const { return outputs.size(); }
  [[nodiscard]] bool is_searchable() const {
    return demos() > 0 && std::ranges::all_of(inputs, search::is_searchable) &&
           std::ranges::all_of(outputs, search::is_searchable);
  }
  [[nodiscard]] bool keeps_shape() const {
    return std::equal(outputs.begin(), outputs.end(), inputs.begin(), ops::same_shape);
  }
};

/// The colours that every input has.
std::vector<int> shared_colours(const Problem& problem);
/// The colour that is plentiful in every input and the commonest in most, or else clear. It stays
/// the background in an input where another outnumbers it.
ops::Colour background_of(const Problem& problem);
/// The input without that background, or else without its own commonest colour.
Term figure_of(const Problem& problem);

}  // namespace arcbatt::search
