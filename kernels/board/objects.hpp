#pragma once

// Connected components, in ascending order of first cell. A warp floods each in turn. On a CPU
// every flood would end in a mispredicted branch, so it labels runs.

#include "kernels/board/colors.hpp"
#include "kernels/board/labelling.hpp"

namespace arcbatt::kernels {
namespace detail {

/// The cells that have a link, at either end of it.
template <class L>
ARCBATT_INLINE Rows<L> linked_cells(const Links<L>& links) {
  const Rows<L> lower_ends = links.below | links.below_right << 1 | links.below_left >> 1;
  return links.right | links.right << 1 | links.below | links.below_right | links.below_left |
         L::down(lower_ends);
}

/// Many objects are single cells. They need no flood, and so none waits for the one before it.
template <class L, class Visit>
ARCBATT_INLINE void flood_each(Rows<L> cells, const Links<L>& links, bool diagonal, Visit&& visit) {
  const Rows<L> linked = linked_cells<L>(links);
  for (std::uint32_t rows = L::occupied_rows(cells); rows != 0; rows = L::occupied_rows(cells)) {
    const int i = lowest_bit(rows);
    const Rows<L> line = whole_row<L>(i);
    const std::uint32_t linked_here = L::row(linked, i);
    for (std::uint32_t left = L::row(cells, i); left != 0;) {
      const std::uint32_t first = left & -left;
      Rows<L> object = line & L::splat(first);
      left ^= first;
      if ((first & linked_here) != 0) {
        object = diagonal ? flood<L, true>(object, links) : flood<L, false>(object, links);
        cells ^= object;
        left &= ~L::row(object, i);
      }
      visit(object);
    }
    cells &= ~line;
  }
}

ARCBATT_INLINE bool is_one_object(int mode) {
  return (mode & (kWithoutBackground | kUnivalued)) == 0;
}

template <class L>
ARCBATT_INLINE Rows<L> cells_in_mode(const Grid<L>& grid, int mode) {
  return (mode & kWithoutBackground) != 0 ? foreground<L>(grid) : all_cells<L>(grid);
}

template <class L>
ARCBATT_INLINE Links<L> links_in_mode(const Grid<L>& grid, const Rows<L>& cells, int mode) {
  const Links<L> links = link_cells<L>(cells, (mode & kDiagonal) != 0);
  return (mode & kUnivalued) != 0 ? cut_between_colors<L>(links, grid.planes) : links;
}

template <class L>
ARCBATT_OUTLINE int label_cells(const Rows<L>& cells, const Links<L>& links, bool diagonal,
                                Mask* out) {
  return diagonal ? label_runs<L, true>(cells, links, out)
                  : label_runs<L, false>(cells, links, out);
}

template <class L>
ARCBATT_OUTLINE int label_grid(const Mask* planes, int height, int width, int mode, Mask* out) {
  const Rows<L> cells = cells_in_mode<L>({load_planes<L>(planes), height, width}, mode);
  // It is faster to load the planes again, and to make only the links that each branch reads.
  const Grid<L> grid{load_planes<L>(planes), height, width};
  return (mode & kDiagonal) != 0
             ? label_runs<L, true>(cells, links_in_mode<L>(grid, cells, mode), out)
             : label_runs<L, false>(cells, links_in_mode<L>(grid, cells, mode), out);
}

}  // namespace detail

/// Calls `visit(cells)` for each component.
template <class L, class Visit>
ARCBATT_INLINE void for_each_linked(const Rows<L>& cells, const Links<L>& links, bool diagonal,
                                    Visit&& visit) {
  if constexpr (L::kIsWarp) {
    detail::flood_each<L>(cells, links, diagonal, visit);
  } else {
    Mask found[L::kRowCount * kSide];
    const int count = detail::label_cells<L>(cells, links, diagonal, found);
    for (int n = 0; n < count; ++n) visit(L::load(found[n]));
  }
}

/// Calls `visit(cells)` for each object of `o_g(grid, mode)`.
template <class L, class Visit>
ARCBATT_INLINE void for_each_object(const Grid<L>& grid, int mode, Visit&& visit) {
  if (detail::is_one_object(mode)) return visit(all_cells<L>(grid));
  const Rows<L> cells = detail::cells_in_mode<L>(grid, mode);
  for_each_linked<L>(cells, detail::links_in_mode<L>(grid, cells, mode), (mode & kDiagonal) != 0,
                     visit);
}

/// Stores the objects of `o_g` for the grid of these planes, and returns how many there are. `out`
/// has room for a mask for each cell.
template <class L>
ARCBATT_INLINE int store_objects(const Mask* planes, int height, int width, int mode, Mask* out) {
  if constexpr (L::kIsWarp) {
    int count = 0;
    for_each_object<L>({load_planes<L>(planes), height, width}, mode,
                       [&](const Rows<L>& cells) { L::store(out[count++], cells); });
    return count;
  } else {
    if (detail::is_one_object(mode)) {
      L::store(*out, rectangle<L>(height, width));
      return 1;
    }
    return height <= L::Half::kRowCount
               ? detail::label_grid<typename L::Half>(planes, height, width, mode, out)
               : detail::label_grid<L>(planes, height, width, mode, out);
  }
}

}  // namespace arcbatt::kernels
