#pragma once

#include <functional>
#include <numeric>

#include "arc/task.hpp"
#include "search/problem.hpp"

namespace arcbatt::search {

inline Problem problem_of(const arc::Task& task) {
  Problem problem;
  for (const arc::Pair& demo : task.demos) {
    problem.inputs.push_back(demo.input);
    problem.outputs.push_back(demo.output);
  }
  problem.inputs.insert(problem.inputs.end(), task.test_inputs.begin(), task.test_inputs.end());
  return problem;
}

/// With another shape, all of the output's cells are wrong.
inline std::size_t cells_wrong(const arc::Grid& grid, const arc::Grid& output) {
  if (!ops::same_shape(grid, output)) return output.cells.size();
  return std::inner_product(grid.cells.begin(), grid.cells.end(), output.cells.begin(),
                            std::size_t{0}, std::plus(), std::not_equal_to());
}

}  // namespace arcbatt::search
