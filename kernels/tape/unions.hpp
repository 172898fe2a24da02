#pragma once

// Making one patch from several, or from a list of cells.

#include "kernels/tape/patches.hpp"

namespace arcbatt::kernels::tape {

/// The cells in which `a` has the larger colour, where neither has colour -1.
template <class L>
ARCBATT_INLINE Rows<L> larger_color(const Planes<L>& a, const Planes<L>& b) {
  Rows<L> larger = L::zero();
  for (int p = 0; p < kPlanes; ++p) {
    larger = (a.plane[p] & ~b.plane[p]) | (larger & ~(a.plane[p] ^ b.plane[p]));
  }
  return larger;
}

/// Adds `colors` at `cells` to an object. Where it has another colour already, only the one that
/// `paint` would show can be kept: the larger or, if `later_wins`, the new one.
template <class L>
ARCBATT_INLINE void add_colors(State<L>& state, const Call& call, Planes<L>& all,
                               const Rows<L>& taken, const Planes<L>& colors, Rows<L> cells,
                               bool later_wins) {
  const Rows<L> clashes = taken & cells & differing_cells<L>(all, colors);
  if (L::any(clashes)) {
    const Rows<L> negative =
        cells_of_color<L>(all, clashes, -1) | cells_of_color<L>(colors, clashes, -1);
    if (!call.has(kMayCover) || L::any(negative)) state.leave();
    state.spilled += L::count(clashes);
    if (!later_wins) cells &= ~(clashes & larger_color<L>(all, colors));
  }
  all = overlay<L>(all, colors, cells);
}

/// The union of the `count` patches that `part(n)` gives.
template <class L, class Part>
ARCBATT_INLINE Word unite(State<L>& state, const Call& call, int count, Part part) {
  if (count == 0) return state.new_indices(L::zero());
  Patch all = part(0);
  bool one_window = true;
  bool one_colouring = true;
  for (int n = 1; n < count; ++n) {
    const Patch patch = part(n);
    one_window = one_window && patch.origin.i == all.origin.i && patch.origin.j == all.origin.j;
    one_colouring = one_colouring && patch.planes == all.planes && patch.color == all.color;
  }
  const bool clips = !one_window && call.has(kMayClip);
  if (!one_window) {
    Box box{0, 0, 0, 0};
    for (int n = 0; n < count && !clips; ++n) box = enclosing(box, state.bounds(part(n)));
    if (!fits_window(box)) return state.leave();
    all.origin = window_for(box, clips);
  }
  const bool mixes = call.has(kColored) && !(one_colouring && (one_window || all.planes == 0));
  Rows<L> taken = L::zero();
  Planes<L> colors = solid<L>(0);
  for (int n = 0; n < count; ++n) {
    const Patch patch = part(n);
    const Rows<L> cells = state.cells_at(patch, all.origin);
    if (clips) {
      const Rows<L> lost =
          state.cells(patch) & ~rectangle<L>({-patch.origin.i, -patch.origin.j, kSide, kSide});
      if (L::any(lost)) state.spilled += L::count(lost);
    }
    if (mixes)
      add_colors(state, call, colors, taken, state.colors_at(patch, all.origin), cells, false);
    taken |= cells;
  }
  return state.placed(
      {state.keep(taken), mixes ? state.keep(colors) : all.planes, all.color, all.origin});
}

template <class L>
ARCBATT_ROUTINE Word Union(State<L>& state, const Call& call) {
  return unite(state, call, 2, [&](int n) { return patch_of(n == 0 ? call.a : call.b); });
}

/// The union of the patches in the list `a`.
template <class L>
ARCBATT_ROUTINE Word UnionAll(State<L>& state, const Call& call) {
  const List parts = list_of(call.a);
  // The interpreter gathers their cells, repeats and all, and has room for a million.
  int cells = 0;
  for (int n = 0; parts.size > 1000 && n < parts.size; ++n)
    cells += L::count(state.cells(patch_of(state.item(parts, n))));
  if (cells > 1'000'000) return state.leave();
  return unite(state, call, parts.size, [&](int n) { return patch_of(state.item(parts, n)); });
}

/// The cells of `a` that are in `b` or, with `kOpposite`, that are not.
template <class L>
ARCBATT_ROUTINE Word Intersect(State<L>& state, const Call& call) {
  Patch a = patch_of(call.a);
  const Patch b = patch_of(call.b);
  Rows<L> shared = state.cells_at(b, a.origin);
  if (call.has(kColored))
    shared &= ~differing_cells<L>(state.colors(a), state.colors_at(b, a.origin));
  a.mask = state.keep(state.cells(a) & (call.has(kOpposite) ? ~shared : shared));
  return patch_word(a);
}

/// The cells of the object `a` that have those of the colours in `b` whose flags in `c` are not 0.
template <class L>
ARCBATT_ROUTINE Word KeepColors(State<L>& state, const Call& call) {
  Patch object = patch_of(call.a);
  const List colors = list_of(call.b);
  Rows<L> kept = L::zero();
  for (int n = 0; n < colors.size; ++n) {
    if (state.item(list_of(call.c), n) == 0) continue;
    kept |= cells_of_color<L>(state.colors(object), state.cells(object),
                              static_cast<int>(state.item(colors, n)));
  }
  object.mask = state.keep(kept);
  return patch_word(object);
}

/// The patch of the pairs, or with `kColored` the cells, in the list `a`. With `kOpposite` that
/// list is a tuple, whose later cells are painted over the earlier.
template <class L>
ARCBATT_ROUTINE Word Gather(State<L>& state, const Call& call) {
  const List list = list_of(call.a);
  const auto place = [&](int n) {
    return call.has(kColored) ? place_of_cell(state.item(list, n)) : pair_of(state.item(list, n));
  };
  Box box{0, 0, 0, 0};
  bool one_color = true;
  for (int n = 0; n < list.size; ++n) {
    if (!in_reach(place(n))) return state.leave();
    box = enclosing(box, {place(n).i, place(n).j, 1, 1});
    one_color =
        one_color && color_of_cell(state.item(list, n)) == color_of_cell(state.item(list, 0));
  }
  if (!fits_window(box)) {
    if (!call.has(kMayClip)) return state.leave();
    state.spilled += list.size;
  }
  const Point origin = window_for(box, call.has(kMayClip));
  const bool mixes = call.has(kColored) && !one_color;
  Rows<L> taken = L::zero();
  Planes<L> colors = solid<L>(0);
  int color = 0;
  // A run of cells in one row and of one colour is added at once.
  for (int n = 0; n < list.size;) {
    const int row = place(n).i;
    if (call.has(kColored)) color = color_of_cell(state.item(list, n));
    if (!is_color(color)) return state.leave();
    std::uint32_t columns = 0;
    do {
      const int column = place(n).j - origin.j;
      if (column >= 0 && column < kSide) columns |= 1U << column;
    } while (++n < list.size && place(n).i == row &&
             (!mixes || color_of_cell(state.item(list, n)) == color));
    const Rows<L> run = whole_row<L>(row - origin.i) & L::splat(columns);
    if (mixes) add_colors(state, call, colors, taken, solid<L>(color), run, call.has(kOpposite));
    taken |= run;
  }
  return state.placed({state.keep(taken), mixes ? state.keep(colors) : 0, color, origin});
}

}  // namespace arcbatt::kernels::tape
