#pragma once

// Making grids. One that is empty, ragged or too large leaves the board.

#include "kernels/board/cellwise.hpp"
#include "kernels/tape/extraction.hpp"

namespace arcbatt::kernels::tape {

template <class L>
ARCBATT_INLINE Word GridShape(State<L>& /*state*/, const Call& call) {
  return pair_word(handle_of(call.a).height, handle_of(call.a).width);
}

/// A grid of colour `a` and shape `b`.
template <class L>
ARCBATT_ROUTINE Word Canvas(State<L>& state, const Call& call) {
  const Point shape = pair_of(call.b);
  if (!is_color(call.a) || !is_side(shape.i) || !is_side(shape.j)) return state.leave();
  const Planes<L> color = solid<L>(static_cast<int>(call.a));
  return state.new_grid({keep_only<L>(color, rectangle<L>(shape.i, shape.j)), shape.i, shape.j});
}

/// The object `b` drawn on the grid `a` or, with `kOpposite`, on its background alone.
template <class L>
ARCBATT_ROUTINE Word Paint(State<L>& state, const Call& call) {
  Grid<L> grid = state.grid(call.a);
  const Patch object = patch_of(call.b);
  Rows<L> cells = state.cells_at(object, {0, 0}) & all_cells<L>(grid);
  if (call.has(kOpposite)) cells &= ~foreground<L>(grid);
  grid.planes = overlay<L>(grid.planes, state.colors_at(object, {0, 0}), cells);
  return state.new_grid(grid);
}

/// The grid `a` with colour `b` turned into `c` and, with `kOpposite`, `c` into `b`.
template <class L>
ARCBATT_ROUTINE Word Replace(State<L>& state, const Call& call) {
  if (!is_color(call.b) || !is_color(call.c)) return state.leave();
  Grid<L> grid = state.grid(call.a);
  const int from = static_cast<int>(call.b);
  const int to = static_cast<int>(call.c);
  Rows<L> cells = cells_of_color<L>(grid.planes, all_cells<L>(grid), from);
  if (call.has(kOpposite)) cells |= cells_of_color<L>(grid.planes, all_cells<L>(grid), to);
  const Planes<L> flips = keep_only<L>(solid<L>(from ^ to), cells);
  for (int p = 0; p < kPlanes; ++p) grid.planes.plane[p] ^= flips.plane[p];
  return state.new_grid(grid);
}

/// `a` where `b` agrees, else the colour `c`. Fails if `b` is the smaller, unless `kOpposite`.
template <class L>
ARCBATT_ROUTINE Word Cellwise(State<L>& state, const Call& call) {
  Grid<L> a = state.grid(call.a);
  const Grid<L> b = state.grid(call.b);
  if (!call.has(kOpposite) && (b.height < a.height || b.width < a.width)) return state.fail(call);
  if (!is_color(call.c)) return state.leave();
  const Rows<L> cells =
      (differing_cells<L>(a.planes, b.planes) | ~all_cells<L>(b)) & all_cells<L>(a);
  a.planes = overlay<L>(a.planes, solid<L>(static_cast<int>(call.c)), cells);
  return state.new_grid(a);
}

/// `a` rolled by the pair `b`.
template <class L>
ARCBATT_OUTLINE Word Roll(State<L>& state, const Call& call) {
  return state.new_grid(roll<L>(state.grid(call.a), pair_of(call.b).i, pair_of(call.b).j));
}

/// 1 where the colour of `a` exceeds `b`.
template <class L>
ARCBATT_OUTLINE Word Threshold(State<L>& state, const Call& call) {
  return state.new_grid(threshold<L>(state.grid(call.a), static_cast<int>(call.b)));
}

/// The `Operator`, modulo 10, on each cell of `a` and the integer `b` or, with `kOpposite`, that
/// cell of the grid `b`. Fails if their shapes differ.
template <class L>
ARCBATT_OUTLINE Word CellArithmetic(State<L>& state, const Call& call) {
  Grid<L> grid = state.grid(call.a);
  Planes<L> b;
  if (call.has(kOpposite)) {
    const Grid<L> other = state.grid(call.b);
    if (other.height != grid.height || other.width != grid.width) return state.fail(call);
    b = digits<L>(other.planes);
  } else {
    b = solid<L>(wrapped(static_cast<int>(call.b), 10));
  }
  const Planes<L> a = digits<L>(grid.planes);
  const auto op = static_cast<Operator>(call.variant);
  grid.planes = keep_only<L>(op == Operator::kAdd        ? add_digits<L>(a, b)
                             : op == Operator::kSubtract ? subtract_digits<L>(a, b)
                                                         : multiply_digits<L>(a, b),
                             all_cells<L>(grid));
  return state.new_grid(grid);
}

/// `a` in the `Orientation`.
template <class L>
ARCBATT_ROUTINE Word TurnGrid(State<L>& state, const Call& call) {
  const GridHandle grid = handle_of(call.a);
  const auto how = static_cast<Orientation>(call.variant);
  const int planes = state.new_blocks(kPlanes);
  for (int p = 0; p < kPlanes; ++p) {
    const Rows<L> plane = L::load(state.arena.blocks[grid.planes + p]);
    L::store(state.arena.blocks[planes + p],
             L::any(plane) ? orient_cells<L>(plane, grid.height, grid.width, how) : plane);
  }
  return transposes(how) ? grid_word({planes, grid.width, grid.height})
                         : grid_word({planes, grid.height, grid.width});
}

/// Where an end of a Python slice lies in a sequence of `size`.
ARCBATT_INLINE int slice_end(Word end, int size) {
  if (end < 0) end += size;
  return end < 0 ? 0 : end > size ? size : static_cast<int>(end);
}

/// The part of `a` from the pair `b`, of shape `c`. With `kOpposite` an overhang makes it empty.
template <class L>
ARCBATT_ROUTINE Word Crop(State<L>& state, const Call& call) {
  const Grid<L> grid = state.grid(call.a);
  const Point start = pair_of(call.b);
  const Word bottom = Word{start.i} + pair_of(call.c).i;
  const Word right = Word{start.j} + pair_of(call.c).j;
  const bool overhangs = start.i < 0 || start.j < 0 || bottom > grid.height || right > grid.width;
  const int top = slice_end(start.i, grid.height);
  const int left = slice_end(start.j, grid.width);
  const int height = slice_end(bottom, grid.height) - top;
  const int width = slice_end(right, grid.width) - left;
  if (height <= 0 || width <= 0 || (overhangs && call.has(kOpposite))) return state.leave();
  return state.new_grid(shift_grid<L>(grid, -top, -left, height, width));
}

/// `hconcat(a, b)` or, with `kOpposite`, `vconcat(a, b)`.
template <class L>
ARCBATT_ROUTINE Word JoinGrids(State<L>& state, const Call& call) {
  const GridHandle a = handle_of(call.a);
  const GridHandle b = handle_of(call.b);
  const bool stacks = call.has(kOpposite);
  const int height = stacks ? a.height + b.height : least(a.height, b.height);
  const int width = stacks ? a.width : a.width + b.width;
  if (!is_side(height) || !is_side(width) || (stacks && a.width != b.width)) return state.leave();
  // Plane by plane from the arena: two whole grids outgrow AVX2's registers.
  const int planes = state.new_blocks(kPlanes);
  for (int p = 0; p < kPlanes; ++p) {
    const Rows<L> first = L::load(state.arena.blocks[a.planes + p]);
    const Rows<L> second = L::load(state.arena.blocks[b.planes + p]);
    L::store(state.arena.blocks[planes + p],
             stacks ? first | L::shift_rows(second, a.height)
                    : (first | second << a.width) & rectangle<L>(height, width));
  }
  return grid_word({planes, height, width});
}

template <class L>
ARCBATT_OUTLINE Word resample_grid(State<L>& state, Word grid, Sampling rows, Sampling columns) {
  if (!is_side(rows.size()) || !is_side(columns.size())) return state.leave();
  return state.new_grid(
      {Resampler<L>(rows, columns)(state.grid(grid).planes), rows.size(), columns.size()});
}

/// `a`, with each row `b` times and each column `c` times.
template <class L>
ARCBATT_INLINE Word UpscaleGrid(State<L>& state, const Call& call) {
  const GridHandle grid = handle_of(call.a);
  if (!is_side(call.b) || !is_side(call.c)) return state.leave();
  return resample_grid(state, call.a, {low_bits(grid.height), static_cast<int>(call.b)},
                       {low_bits(grid.width), static_cast<int>(call.c)});
}

/// Every `b`th row and column of `a`. Fails if `b` is 0.
template <class L>
ARCBATT_INLINE Word Downscale(State<L>& state, const Call& call) {
  if (call.b == 0) return state.fail(call);
  const GridHandle grid = handle_of(call.a);
  std::uint32_t kept = 0;
  for (Word n = 0; n < kSide; n += call.b < 0 ? -call.b : call.b) kept |= 1U << n;
  return resample_grid(state, call.a, {kept & low_bits(grid.height), 1},
                       {kept & low_bits(grid.width), 1});
}

template <class L>
ARCBATT_ROUTINE Word Compress(State<L>& state, const Call& call) {
  const Grid<L> grid = state.grid(call.a);
  const PlainLines plain = plain_lines<L>(grid);
  return resample_grid(state, call.a, {low_bits(grid.height) & ~plain.rows, 1},
                       {low_bits(grid.width) & ~plain.columns, 1});
}

/// The grid whose rows are the lists in `a`.
template <class L>
ARCBATT_ROUTINE Word RowsGrid(State<L>& state, const Call& call) {
  const List rows = list_of(call.a);
  if (!is_side(rows.size)) return state.leave();
  Grid<L> grid{solid<L>(0), rows.size, list_of(state.item(rows, 0)).size};
  for (int i = 0; i < rows.size; ++i) {
    const List row = list_of(state.item(rows, i));
    if (row.size != grid.width || !is_side(row.size)) return state.leave();
    std::uint32_t bits[kPlanes] = {};
    for (int j = 0; j < row.size; ++j) {
      const Word color = state.item(row, j);
      if (!is_color(color)) return state.leave();
      for (int p = 0; p < kPlanes; ++p) bits[p] |= static_cast<std::uint32_t>(color >> p & 1) << j;
    }
    for (int p = 0; p < kPlanes; ++p) grid.planes.plane[p] |= whole_row<L>(i) & L::splat(bits[p]);
  }
  return state.new_grid(grid);
}

}  // namespace arcbatt::kernels::tape
