#pragma once

// Mirrors and rotations.

#include "kernels/board/grid.hpp"

namespace arcbatt::kernels {

// Each orientation flips the rows or not, then the columns or not, then transposes or not.

ARCBATT_INLINE bool flips_rows(Orientation how) {
  return how == Orientation::kHmirror || how == Orientation::kCmirror ||
         how == Orientation::kRot90 || how == Orientation::kRot180;
}
ARCBATT_INLINE bool flips_columns(Orientation how) {
  return how == Orientation::kVmirror || how == Orientation::kCmirror ||
         how == Orientation::kRot180 || how == Orientation::kRot270;
}
ARCBATT_INLINE bool transposes(Orientation how) {
  return how == Orientation::kDmirror || how == Orientation::kCmirror ||
         how == Orientation::kRot90 || how == Orientation::kRot270;
}

/// Row i goes to row `height` - 1 - i.
template <class L>
ARCBATT_INLINE Rows<L> flip_rows(const Rows<L>& cells, int height) {
  return L::shift_rows(L::reverse_rows(cells), height - kSide);
}

/// Column j goes to column `width` - 1 - j.
template <class L>
ARCBATT_INLINE Rows<L> flip_columns(const Rows<L>& cells, int width) {
  return L::shift_columns(L::reverse_bits(cells), width - kSide);
}

/// Where `cells` of a grid of this shape are after the grid is turned.
template <class L>
ARCBATT_INLINE Rows<L> orient_cells(Rows<L> cells, int height, int width, Orientation how) {
  if (flips_rows(how)) cells = flip_rows<L>(cells, height);
  if (flips_columns(how)) cells = flip_columns<L>(cells, width);
  return transposes(how) ? L::transpose(cells) : cells;
}

template <class L>
ARCBATT_ROUTINE Grid<L> orient(const Grid<L>& grid, Orientation how) {
  Grid<L> result;
  for (int p = 0; p < kPlanes; ++p) {
    result.planes.plane[p] = orient_cells<L>(grid.planes.plane[p], grid.height, grid.width, how);
  }
  result.height = transposes(how) ? grid.width : grid.height;
  result.width = transposes(how) ? grid.height : grid.width;
  return result;
}

}  // namespace arcbatt::kernels
