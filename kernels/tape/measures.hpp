#pragma once

// Numbers that describe patches, and the colours of patches and grids.

#include "kernels/board/distance.hpp"
#include "kernels/tape/numbers.hpp"

namespace arcbatt::kernels::tape {

template <class L>
ARCBATT_INLINE Word CellCount(State<L>& state, const Call& call) {
  return L::count(state.cells(patch_of(call.a)));
}

template <class L>
ARCBATT_INLINE Word PatchShape(State<L>& state, const Call& call) {
  const Box box = state.bounds(patch_of(call.a));
  return pair_word(box.height, box.width);
}

template <class L>
ARCBATT_ROUTINE Word center_of_mass(const Rows<L>& cells, Point origin) {
  int count = 0;
  int rows = 0;
  int columns = 0;
  for (std::uint32_t occupied = L::occupied_rows(cells); occupied != 0; occupied &= occupied - 1) {
    const int i = lowest_bit(occupied);
    const std::uint32_t row = L::row(cells, i);
    count += bit_count(row);
    rows += i * bit_count(row);
    // Each mask holds the columns whose numbers have one particular bit.
    columns += bit_count(row & 0xaaaaaaaa) + 2 * bit_count(row & 0xcccccccc) +
               4 * bit_count(row & 0xf0f0f0f0) + 8 * bit_count(row & 0xff00ff00) +
               16 * bit_count(row & 0xffff0000);
  }
  return pair_word(origin.i + rows / count, origin.j + columns / count);
}

/// The `Spot` of `a`. Without cells it fails or, with `kOpposite`, is (0, 0).
template <class L>
ARCBATT_ROUTINE Word Landmark(State<L>& state, const Call& call) {
  const Patch patch = patch_of(call.a);
  const Box box = state.bounds(patch);
  if (box.height == 0) return call.has(kOpposite) ? 0 : state.fail(call);
  switch (static_cast<Spot>(call.variant)) {
    case Spot::kUpperLeft: return pair_word(box.top, box.left);
    case Spot::kUpperRight: return pair_word(box.top, box.left + box.width - 1);
    case Spot::kLowerLeft: return pair_word(box.top + box.height - 1, box.left);
    case Spot::kLowerRight: return pair_word(box.top + box.height - 1, box.left + box.width - 1);
    case Spot::kCenter: return pair_word(box.top + box.height / 2, box.left + box.width / 2);
    default: return center_of_mass<L>(state.cells(patch), patch.origin);
  }
}

/// The first cell of `a`: a pair unless `kColored`. Fails without one. With a variant of 1, leaves
/// the board if another cell has another colour.
template <class L>
ARCBATT_ROUTINE Word FirstCell(State<L>& state, const Call& call) {
  const Patch patch = patch_of(call.a);
  if (!L::any(state.cells(patch))) return state.fail(call);
  const Point first = first_cell<L>(state.cells(patch));
  const int i = first.i + patch.origin.i;
  const int j = first.j + patch.origin.j;
  if (!call.has(kColored)) return pair_word(i, j);
  if (patch.planes == 0) return cell_word(i, j, patch.color);
  const Planes<L> colors = state.colors(patch);
  const int color = color_at<L>(colors, first.i, first.j);
  if (call.variant == 1 &&
      L::any(state.cells(patch) ^ cells_of_color<L>(colors, state.cells(patch), color))) {
    return state.leave();
  }
  return cell_word(i, j, color);
}

/// Whether `a` and `b` share a row or, with `kOpposite`, a column.
template <class L>
ARCBATT_ROUTINE Word Share(State<L>& state, const Call& call) {
  const Patch a = patch_of(call.a);
  const Patch b = patch_of(call.b);
  const Rows<L> mine = state.cells(a);
  const bool shared =
      call.has(kOpposite)
          ? (L::or_rows(mine) & L::or_rows(state.cells_at(b, {b.origin.i, a.origin.j}))) != 0
          : (L::occupied_rows(mine) &
             L::occupied_rows(state.cells_at(b, {a.origin.i, b.origin.j}))) != 0;
  return shared ? 1 : 0;
}

/// `manhattan(a, b)` or, with `kOpposite`, `gravitate(a, b)`. Fails if either has no cells.
template <class L>
ARCBATT_ROUTINE Word Distance(State<L>& state, const Call& call) {
  const Patch a = patch_of(call.a);
  const Patch b = patch_of(call.b);
  const int pairs = L::count(state.cells(a)) * L::count(state.cells(b));
  if (pairs == 0) return state.fail(call);
  state.ticks += pairs / kTickWork;
  if (pairs == 1 && !call.has(kOpposite)) {
    const Box both = enclosing(state.bounds(a), state.bounds(b));
    return both.height + both.width - 2;
  }
  Point origin{};
  if (!common_window(state, a, b, origin)) return state.leave();
  const Rows<L> from = state.cells_at(a, origin);
  const Rows<L> to = state.cells_at(b, origin);
  if (!call.has(kOpposite)) return manhattan<L>(from, to);
  const Point offset = gravitate<L>(from, to);
  return pair_word(offset.i, offset.j);
}

/// `hperiod(a)` or, with `kOpposite`, `vperiod(a)`.
template <class L>
ARCBATT_ROUTINE Word Period(State<L>& state, const Call& call) {
  const Patch patch = patch_of(call.a);
  const Rows<L> cells = state.cells(patch);
  const Planes<L> colors = state.colors(patch);
  const Box box = bounding_box<L>(cells);
  const bool vertical = call.has(kOpposite);
  const int extent = vertical ? box.height : box.width;
  int period = least(extent, 1);
  for (; period < extent; ++period) {
    const int down = vertical ? -period : 0;
    const int across = vertical ? 0 : -period;
    const Rows<L> moved = shift<L>(cells, down, across) & rectangle<L>(box);
    const Rows<L> changed = differing_cells<L>(colors, shift_planes<L>(colors, down, across));
    if (!L::any(moved & (~cells | changed))) break;
  }
  return period;
}

/// The cells of an object or, with `kOnGrid`, of a grid.
template <class L>
struct Element {
  Planes<L> colors;
  Rows<L> cells;

  ARCBATT_INLINE Element(const State<L>& state, const Call& call) {
    if (call.has(kOnGrid)) {
      const Grid<L> grid = state.grid(call.a);
      colors = grid.planes;
      cells = all_cells<L>(grid);
    } else {
      colors = state.colors(patch_of(call.a));
      cells = state.cells(patch_of(call.a));
    }
  }
};

/// Whether another colour has as many cells as `color`, and a set of Python's may put it first. One
/// of five or more colours from 0 on ascends.
template <class L>
ARCBATT_OUTLINE bool has_rival(const Element<L>& element, int color, int count) {
  Palette colors = palette<L>(element.colors, element.cells);
  if ((colors & palette_bit(-1)) == 0 && bit_count(colors) > 4) return false;
  for (colors &= ~palette_bit(color); colors != 0; colors &= colors - 1) {
    if (L::count(cells_of_color<L>(element.colors, element.cells, smallest_color(colors))) == count)
      return true;
  }
  return false;
}

/// The most common colour of the `Element` or, with `kOpposite`, the least. Fails without cells.
/// With a variant of 1, leaves the board on a tie that Python might settle otherwise. With
/// 2, that is all that it is asked.
template <class L>
ARCBATT_ROUTINE Word CommonColor(State<L>& state, const Call& call) {
  const Element<L> element(state, call);
  if (!L::any(element.cells)) return state.fail(call);
  // Only colours from 8 on, and -1, are in the last plane.
  const bool is_watched =
      call.variant != 0 && L::any(element.colors.plane[kPlanes - 1] & element.cells);
  if (call.variant == 2 && !is_watched) return 0;
  const int color = call.has(kOpposite) ? least_common_color<L>(element.colors, element.cells)
                                        : most_common_color<L>(element.colors, element.cells);
  if (!is_watched) return color;
  const int count = L::count(cells_of_color<L>(element.colors, element.cells, color));
  return 2 * count <= L::count(element.cells) && has_rival(element, color, count) ? state.leave()
                                                                                  : color;
}

/// How many cells of the `Element` have the colour `b`.
template <class L>
ARCBATT_ROUTINE Word ColorCount(State<L>& state, const Call& call) {
  if (!is_color(call.b)) return 0;
  const Element<L> element(state, call);
  return L::count(cells_of_color<L>(element.colors, element.cells, static_cast<int>(call.b)));
}

/// The colours of the `Element`, ascending or, with `kOpposite`, in the order first seen.
template <class L>
ARCBATT_ROUTINE Word Colors(State<L>& state, const Call& call) {
  Element<L> element(state, call);
  Palette colors = palette<L>(element.colors, element.cells);
  const List list = state.new_list(bit_count(colors));
  for (int n = 0; n < list.size; ++n, colors &= colors - 1) {
    int color = smallest_color(colors);
    if (call.has(kOpposite)) {
      const Point first = first_cell<L>(element.cells);
      color = color_at<L>(element.colors, first.i, first.j);
      element.cells ^= cells_of_color<L>(element.colors, element.cells, color);
    }
    state.set_item(list, n, color);
  }
  return list_word(list);
}

}  // namespace arcbatt::kernels::tape
