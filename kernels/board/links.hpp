#pragma once

// Which cells are joined, and floods over them.

#include "kernels/board/grid.hpp"

namespace arcbatt::kernels {

/// Which neighbours belong to one object. Each set holds the cells that are joined to the neighbour
/// it names, so a flood over links needs no colours.
template <class L>
struct Links {
  Rows<L> right;
  Rows<L> below;
  Rows<L> below_right;
  Rows<L> below_left;
};

/// Joins all neighbours among `cells`.
template <class L>
ARCBATT_INLINE Links<L> link_cells(const Rows<L>& cells, bool diagonal) {
  const Rows<L> next = L::up(cells);
  const Rows<L> corners = diagonal ? cells : L::zero();
  return {cells & cells >> 1, cells & next, corners & next >> 1, corners & next << 1};
}

/// Cuts the links between cells of different colours.
template <class L>
ARCBATT_INLINE Links<L> cut_between_colors(Links<L> links, const Planes<L>& planes) {
  for (const Rows<L>& plane : planes.plane) {
    const Rows<L> next = L::up(plane);
    links.right &= ~(plane ^ plane >> 1);
    links.below &= ~(plane ^ next);
    links.below_right &= ~(plane ^ next >> 1);
    links.below_left &= ~(plane ^ next << 1);
  }
  return links;
}

/// Extends each cell to the right end of its run. Adding a cell to its links sends a carry along
/// them, which flips every bit on its way (column 0 is drawn on the left):
///
///     right   . 1 1 1 1 . . 1 .
///     cells   . . 1 . . . . . .
///     sum     . 1 . . . 1 . 1 .
///     flips   . . 1 1 1 1 . . .
template <class L>
ARCBATT_INLINE Rows<L> fill_runs(const Rows<L>& cells, const Rows<L>& right) {
  return cells | (((cells & right) + right) ^ right);
}

/// Everything joined to `cells`. Without `kCorners` the diagonal links are ignored.
template <class L, bool kCorners>
ARCBATT_INLINE Rows<L> flood(Rows<L> cells, const Links<L>& links) {
  while (true) {
    cells = fill_runs<L>(cells, links.right);
    const Rows<L> next = L::up(cells);
    Rows<L> falling = cells & links.below;
    Rows<L> reached = (next & links.below) | (cells >> 1 & links.right);
    if constexpr (kCorners) {
      falling |= (cells & links.below_right) << 1 | (cells & links.below_left) >> 1;
      reached |= (next >> 1 & links.below_right) | (next << 1 & links.below_left);
    }
    reached |= L::down(falling);
    if (!L::any(reached & ~cells)) return cells;
    cells |= reached;
  }
}

}  // namespace arcbatt::kernels
