#include "arc/grid.hpp"

#include <algorithm>

namespace arcbatt::arc {

bool is_picture(const Grid& grid) {
  return !grid.cells.empty() && std::all_of(grid.cells.begin(), grid.cells.end(),
                                            [](std::int8_t c) { return c >= 0 && c <= 9; });
}

}  // namespace arcbatt::arc
