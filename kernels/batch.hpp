#pragma once

// What each batch kernel does with one item. The CPU loops over these, and a card gives each item
// a warp.

#include "kernels/board/distance.hpp"
#include "kernels/board/objects.hpp"
#include "kernels/board/occurrences.hpp"
#include "kernels/board/orient.hpp"
#include "kernels/items.hpp"

namespace arcbatt::kernels {

template <class L, class Visit>
ARCBATT_INLINE void list_item(const ObjectsItem& item, Visit&& visit) {
  for_each_object<L>(load_grid<L>(*item.grid), item.mode, visit);
}

/// `fgpartition`.
template <class L, class Visit>
ARCBATT_INLINE void list_item(const Board* board, Visit&& visit) {
  const Grid<L> grid = load_grid<L>(*board);
  for_each_color_class<L>(grid.planes, foreground<L>(grid), visit);
}

template <class L>
ARCBATT_INLINE void run_item(const Board* board, Palette& out) {
  const Grid<L> grid = load_grid<L>(*board);
  L::store_word(&out, palette<L>(grid.planes, all_cells<L>(grid)));
}

template <class L>
ARCBATT_INLINE void run_item(const OccurrencesItem& item, Mask& out) {
  L::store(out, occurrences<L>(load_grid<L>(*item.grid), load_planes<L>(item.colors->planes),
                               L::load(*item.cells)));
}

template <class L>
ARCBATT_INLINE void run_item(const GravitateItem& item, Point& out) {
  L::store_word(&out, gravitate<L>(L::load(*item.source), L::load(*item.destination)));
}

template <class L>
ARCBATT_INLINE void run_item(const OrientItem& item, Board& out) {
  store_grid<L>(out, orient<L>(load_grid<L>(*item.grid), item.how));
}

template <class L>
ARCBATT_INLINE void run_item(const ShiftItem& item, Board& out) {
  store_grid<L>(out,
                shift_grid<L>(load_grid<L>(*item.grid), item.di, item.dj, item.height, item.width));
}

template <class L>
ARCBATT_INLINE void run_item(const CompareItem& item, Comparison& out) {
  L::store_word(&out, compare<L>(load_grid<L>(*item.a), load_grid<L>(*item.b)));
}

}  // namespace arcbatt::kernels
