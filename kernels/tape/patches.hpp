#pragma once

// Making a patch from places or from one other patch.

#include "kernels/board/orient.hpp"
#include "kernels/tape/resample.hpp"
#include "kernels/tape/state.hpp"

namespace arcbatt::kernels::tape {

ARCBATT_INLINE bool in_reach(Point place) {
  return within(place.i, kReach) && within(place.j, kReach);
}

/// The indices that hold only the pair `a`.
template <class L>
ARCBATT_INLINE Word Single(State<L>& state, const Call& call) {
  const Point place = pair_of(call.a);
  if (!in_reach(place)) return state.leave();
  const Point origin = window_for({place.i, place.j, 1, 1}, false);
  return state.new_indices(single_cell<L>(place.i - origin.i, place.j - origin.j), origin);
}

/// `a` moved by the pair `b`.
template <class L>
ARCBATT_INLINE Word Shift(State<L>& state, const Call& call) {
  Patch patch = patch_of(call.a);
  const Point offset = pair_of(call.b);
  if (!in_reach(offset)) return state.leave();
  patch.origin = {patch.origin.i + offset.i, patch.origin.j + offset.j};
  return state.placed(patch);
}

/// `a` in the colour `b`.
template <class L>
ARCBATT_INLINE Word Recolor(State<L>& state, const Call& call) {
  const Patch patch = patch_of(call.a);
  if (!is_color(call.b)) return state.leave();
  return patch_word({patch.mask, 0, static_cast<int>(call.b), patch.origin});
}

/// The line between the pairs `a` and `b`.
template <class L>
ARCBATT_ROUTINE Word Connect(State<L>& state, const Call& call) {
  const Point from = pair_of(call.a < call.b ? call.a : call.b);
  const Point to = pair_of(call.a < call.b ? call.b : call.a);
  if (!in_reach(from) || !in_reach(to)) return state.leave();
  Box box{from.i, least(from.j, to.j), to.i - from.i + 1, 0};
  box.width = greatest(from.j, to.j) - box.left + 1;
  if (box.height != 1 && box.width != 1 && box.height != box.width) {
    return state.new_indices(L::zero());
  }
  if (!fits_window(box)) {
    if (!call.has(kMayClip)) return state.leave();
    state.spilled += greatest(box.height, box.width);
  }
  const Point origin = window_for(box, call.has(kMayClip));
  const Rows<L> area =
      rectangle<L>({box.top - origin.i, box.left - origin.j, box.height, box.width});
  if (box.height == 1 || box.width == 1) return state.new_indices(area, origin);
  const Rows<L> steps = L::row_index() - L::splat(from.i - origin.i);
  const Rows<L> start = L::splat(from.j - origin.j);
  const Rows<L> columns = to.j > from.j ? start + steps : start - steps;
  return state.new_indices(area & L::shift_left(L::splat(1), columns), origin);
}

/// The `Outline` of `a`. Without cells, that is empty too, but for an inbox or an outbox.
template <class L>
ARCBATT_ROUTINE Word Frame(State<L>& state, const Call& call) {
  const auto outline = static_cast<Outline>(call.variant);
  const int margin = outline == Outline::kBackdrop ? 0 : call.variant - 1;
  const Box inner = state.bounds(patch_of(call.a));
  if (inner.height == 0) return state.new_indices(L::zero());
  // The inbox of something thin turns inside out.
  const Box box = enclosing(
      {inner.top - margin, inner.left - margin, 1, 1},
      {inner.top + inner.height - 1 + margin, inner.left + inner.width - 1 + margin, 1, 1});
  if (!fits_window(box)) {
    if (!call.has(kMayClip)) return state.leave();
    state.spilled += 4 * kSide + 8;
  }
  const Point origin = window_for(box, call.has(kMayClip));
  const int top = box.top - origin.i;
  const int left = box.left - origin.j;
  Rows<L> cells = rectangle<L>({top, left, box.height, box.width});
  if (outline != Outline::kBackdrop) {
    cells &= ~rectangle<L>({top + 1, left + 1, box.height - 2, box.width - 2});
  }
  return state.new_indices(cells, origin);
}

/// `a` in the `Orientation`, with its upper left corner where it was. Fails without cells.
template <class L>
ARCBATT_ROUTINE Word TurnPatch(State<L>& state, const Call& call) {
  const auto how = static_cast<Orientation>(call.variant);
  Patch patch = patch_of(call.a);
  const Box box = state.bounds(patch);
  if (box.height == 0) return state.fail(call);
  const Point origin{box.top, box.left};
  const Rows<L> cells = state.cells_at(patch, origin);
  if (call.has(kColored) && patch.planes != 0) {
    const Grid<L> colors{keep_only<L>(state.colors_at(patch, origin), cells), box.height,
                         box.width};
    patch.planes = state.keep(orient<L>(colors, how).planes);
  }
  const int mask = state.keep(orient_cells<L>(cells, box.height, box.width, how));
  return state.placed({mask, patch.planes, patch.color, origin});
}

/// The object `a`, grown `b` times from its upper left corner.
template <class L>
ARCBATT_ROUTINE Word UpscalePatch(State<L>& state, const Call& call) {
  const Patch patch = patch_of(call.a);
  const Box box = state.bounds(patch);
  if (box.height == 0 || call.b <= 0) return state.new_indices(L::zero());
  if (!is_side(box.height * call.b) || !is_side(box.width * call.b)) return state.leave();
  const Point origin{box.top, box.left};
  const int factor = static_cast<int>(call.b);
  const Resampler<L> grow({low_bits(box.height), factor}, {low_bits(box.width), factor});
  const int planes = patch.planes == 0 ? 0 : state.keep(grow(state.colors_at(patch, origin)));
  return state.placed(
      {state.keep(grow(state.cells_at(patch, origin))), planes, patch.color, origin});
}

/// The colours of one row of a board.
template <class L>
struct ColorRow {
  std::uint32_t bits[kPlanes];

  ARCBATT_INLINE ColorRow(const Planes<L>& planes, int i) {
    for (int p = 0; p < kPlanes; ++p) bits[p] = L::row(planes.plane[p], i);
  }
  ARCBATT_INLINE int operator[](int j) const {
    std::uint32_t color = 0;
    for (int p = 0; p < kPlanes; ++p) color |= (bits[p] >> j & 1) << p;
    return color_from_bits(color);
  }
};

/// The cells of `a` in order, as a list: of pairs unless `kColored`.
template <class L>
ARCBATT_ROUTINE Word Scatter(State<L>& state, const Call& call) {
  const Patch patch = patch_of(call.a);
  const Rows<L> cells = state.cells(patch);
  const Planes<L> planes = state.colors(patch);
  const List list = state.new_list(L::count(cells));
  int count = 0;
  for (std::uint32_t rows = L::occupied_rows(cells); rows != 0; rows &= rows - 1) {
    const int row = lowest_bit(rows);
    const int i = row + patch.origin.i;
    std::uint32_t columns = L::row(cells, row);
    if (call.has(kColored)) {
      for (const ColorRow<L> colors(planes, row); columns != 0; columns &= columns - 1) {
        const int column = lowest_bit(columns);
        state.set_item(list, count++, cell_word(i, column + patch.origin.j, colors[column]));
      }
    }
    for (; columns != 0; columns &= columns - 1) {
      state.set_item(list, count++, pair_word(i, lowest_bit(columns) + patch.origin.j));
    }
  }
  return list_word(list);
}

}  // namespace arcbatt::kernels::tape
