#include "search/problem.hpp"

namespace arcbatt::search {

std::vector<int> shared_colours(const Problem& problem) {
  std::vector<int> colours;
  for (int colour = 0; colour < 10; ++colour) {
    const auto has_it = [=](const arc::Grid& grid) {
      return std::ranges::find(grid.cells, colour) != grid.cells.end();
    };
    if (std::ranges::all_of(problem.inputs, has_it)) colours.push_back(colour);
  }
  return colours;
}

ops::Colour background_of(const Problem& problem) {
  const std::vector<ops::Census> censuses(problem.inputs.begin(), problem.inputs.end());
  for (ops::Colour colour = 0; colour < ops::kColours; ++colour) {
    const auto is_plentiful = [=](const ops::Census& census) {
      return 5 * census.counts[colour] >= census.cells();
    };
    if (2 * std::ranges::count(censuses, colour, &ops::Census::commonest) >= std::ssize(censuses) &&
        std::ranges::all_of(censuses, is_plentiful)) {
      return colour;
    }
  }
  return ops::kClear;
}

Term figure_of(const Problem& problem) {
  const ops::Colour ground = background_of(problem);
  return ground == ops::kClear ? term("foreground(I)") : term("without(I, _0)", {int{ground}});
}

}  // namespace arcbatt::search
