#pragma once

// Sets of cells.

#include "kernels/lanes.hpp"

namespace arcbatt::kernels {

/// `columns` in each row whose bit is set in `rows`.
template <class L>
ARCBATT_INLINE Rows<L> product(std::uint32_t rows, std::uint32_t columns) {
  const Rows<L> own_bit = L::shift_left(L::splat(1), L::row_index());
  return L::where_equal(L::splat(rows) & own_bit, own_bit) & L::splat(columns);
}

/// The cells (0, 0) to (height - 1, width - 1) that are on the board, for any sizes.
template <class L>
ARCBATT_INLINE Rows<L> rectangle(int height, int width) {
  return L::where_less(L::row_index(), L::splat(height)) & L::splat(low_bits(width));
}

/// The cells of `box` that are on the board. Its far edges must fit an int.
template <class L>
ARCBATT_INLINE Rows<L> rectangle(Box box) {
  return product<L>(low_bits(box.top + box.height) & ~low_bits(box.top),
                    low_bits(box.left + box.width) & ~low_bits(box.left));
}

/// All of row `i`, or nothing if it is off the board.
template <class L>
ARCBATT_INLINE Rows<L> whole_row(int i) {
  return L::where_equal(L::row_index(), L::splat(i));
}

/// The one cell, or nothing if it is off the board.
template <class L>
ARCBATT_INLINE Rows<L> single_cell(int i, int j) {
  return whole_row<L>(i) & L::splat(j >= 0 && j < kSide ? 1U << j : 0);
}

/// Moves every cell by any offset. Those that leave the board are lost.
template <class L>
ARCBATT_INLINE Rows<L> shift(const Rows<L>& cells, int di, int dj) {
  return L::shift_columns(L::shift_rows(cells, di), dj);
}

/// All zeros if there are no cells.
template <class L>
ARCBATT_INLINE Box bounding_box(const Rows<L>& cells) {
  const std::uint32_t rows = L::occupied_rows(cells);
  if (rows == 0) return {0, 0, 0, 0};
  const std::uint32_t columns = L::or_rows(cells);
  const int top = lowest_bit(rows);
  const int left = lowest_bit(columns);
  return {top, left, highest_bit(rows) - top + 1, highest_bit(columns) - left + 1};
}

/// The first in row-major order. `cells` is not empty.
template <class L>
ARCBATT_INLINE Point first_cell(const Rows<L>& cells) {
  const int i = lowest_bit(L::occupied_rows(cells));
  return {i, lowest_bit(L::row(cells, i))};
}

/// `first_cell` as a set.
template <class L>
ARCBATT_INLINE Rows<L> keep_first_cell(const Rows<L>& cells) {
  return cells & (L::zero() - cells) & whole_row<L>(lowest_bit(L::occupied_rows(cells)));
}

/// The cells on the board that share an edge with one of `cells`.
template <class L>
ARCBATT_INLINE Rows<L> edge_neighbors(const Rows<L>& cells) {
  return L::up(cells) | L::down(cells) | cells << 1 | cells >> 1;
}

}  // namespace arcbatt::kernels
