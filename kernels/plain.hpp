#pragma once

// Each batch kernel as simple loops over bytes: the definitions that the kernels are tested
// against, and the baseline that they are timed against. They share no code with the kernels.

#include <cstdint>
#include <vector>

#include "kernels/board.hpp"
#include "kernels/plain_grid.hpp"

namespace arcbatt::kernels::plain {

using arc::Grid;

/// In any order.
using Points = std::vector<Point>;

struct Cell {
  Point place;
  int color;
};

/// The points are on the board.
Mask to_mask(const Points& points);
/// The grid fits a board.
Board to_board(const Grid& grid);

int most_common_color(const Grid& grid);
/// Neither is empty.
int manhattan(const Points& a, const Points& b);

std::vector<Points> objects(const Grid& grid, int mode);
std::vector<Points> fgpartition(const Grid& grid);
Palette palette(const Grid& grid);
/// The pattern is normalised and not empty.
Points occurrences(const Grid& grid, const std::vector<Cell>& pattern);
Point gravitate(Points source, const Points& destination);
Grid orient(const Grid& grid, Orientation how);
Grid shift(const Grid& grid, int di, int dj, int height, int width);
Comparison compare(const Grid& a, const Grid& b);

}  // namespace arcbatt::kernels::plain
