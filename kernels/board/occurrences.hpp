#pragma once

#include "kernels/board/colors.hpp"

namespace arcbatt::kernels {

/// The offsets at which the pattern, which is `colors` at `cells`, matches the grid. The pattern is
/// normalised: it has a cell in row 0 and one in column 0.
///
/// An empty pattern occurs at (height + 1) by (width + 1) offsets, of which this gives those on the
/// board.
template <class L>
ARCBATT_ROUTINE Rows<L> occurrences(const Grid<L>& grid, const Planes<L>& colors, Rows<L> cells) {
  const Box box = bounding_box<L>(cells);
  Rows<L> found = rectangle<L>(grid.height - box.height + 1, grid.width - box.width + 1);
  while (L::any(cells)) {
    const Point first = first_cell<L>(cells);
    const int color = color_at<L>(colors, first.i, first.j);
    const Rows<L> wanted = cells_of_color<L>(colors, cells, color);
    const Rows<L> present = cells_of_color<L>(grid.planes, ~L::zero(), color);
    cells ^= wanted;
    for (std::uint32_t rows = L::occupied_rows(wanted); rows != 0; rows &= rows - 1) {
      const int i = lowest_bit(rows);
      const Rows<L> raised = L::shift_rows(present, -i);
      for (std::uint32_t columns = L::row(wanted, i); columns != 0; columns &= columns - 1) {
        found &= raised >> lowest_bit(columns);
      }
      if (!L::any(found)) return found;
    }
  }
  return found;
}

}  // namespace arcbatt::kernels
