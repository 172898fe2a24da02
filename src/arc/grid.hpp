#pragma once

#include "kernels/plain_grid.hpp"

namespace arcbatt::arc {

/// Whether `grid` can be an answer: it has cells, and every colour is 0 to 9.
bool is_picture(const Grid& grid);

}  // namespace arcbatt::arc
