#pragma once

// Reading the task's grids, and reading patches out of grids. An extracted object is a new mask
// over its grid's own planes.

#include "kernels/board/objects.hpp"
#include "kernels/board/occurrences.hpp"
#include "kernels/tape/patches.hpp"

namespace arcbatt::kernels::tape {

template <class L>
ARCBATT_INLINE Word load_board(State<L>& state, std::uint32_t position) {
  const Board& board = state.context.boards[position];
  return board.height == 0 ? state.leave() : state.new_grid(load_grid<L>(board));
}

template <class L>
ARCBATT_INLINE Word object_of(State<L>& state, Word grid, const Rows<L>& cells) {
  return patch_word({state.keep(cells), handle_of(grid).planes, 0, {0, 0}});
}

/// The list of objects of `grid` whose masks are the blocks from `first` on.
template <class L>
ARCBATT_INLINE Word objects_since(State<L>& state, Word grid, int first) {
  const List list = state.new_list(state.blocks_used - first);
  for (int n = 0; n < list.size; ++n) {
    state.set_item(list, n, patch_word({first + n, handle_of(grid).planes, 0, {0, 0}}));
  }
  return list_word(list);
}

/// The job's input, or the board `x` after it. `y` is what the tape costs outside its loops.
template <class L>
ARCBATT_INLINE Word Input(State<L>& state, const Call& call) {
  state.ticks += call.y;
  return load_board(state, state.job.input + call.x);
}

/// A record of input and output for each demo.
template <class L>
ARCBATT_ROUTINE Word Demos(State<L>& state, const Call& /*call*/) {
  const List demos = state.new_list(state.job.demos);
  for (int n = 0; n < demos.size && state.status == Status::kRunning; ++n) {
    const List demo = state.new_list(2);
    for (int side = 0; side < 2; ++side) {
      state.set_item(demo, side, load_board(state, state.job.first_demo + 2 * n + side));
    }
    state.set_item(demos, n, list_word(demo));
  }
  return list_word(demos);
}

template <class L>
ARCBATT_INLINE Word AsObject(State<L>& state, const Call& call) {
  return object_of(state, call.a, rectangle<L>(handle_of(call.a).height, handle_of(call.a).width));
}

template <class L>
ARCBATT_ROUTINE Word OfColor(State<L>& state, const Call& call) {
  const Grid<L> grid = state.grid(call.a);
  if (!is_color(call.b)) return state.new_indices(L::zero());
  return state.new_indices(
      cells_of_color<L>(grid.planes, all_cells<L>(grid), static_cast<int>(call.b)));
}

/// The cells of the grid `a` at the places of `b`.
template <class L>
ARCBATT_ROUTINE Word ToObject(State<L>& state, const Call& call) {
  const GridHandle grid = handle_of(call.a);
  return object_of(
      state, call.a,
      state.cells_at(patch_of(call.b), {0, 0}) & rectangle<L>(grid.height, grid.width));
}

/// The colour of `a` at the pair `b`. Outside the grid the program has None, and a tape cannot.
template <class L>
ARCBATT_ROUTINE Word Index(State<L>& state, const Call& call) {
  const Grid<L> grid = state.grid(call.a);
  const Point at = pair_of(call.b);
  if (at.i < 0 || at.j < 0 || at.i >= grid.height || at.j >= grid.width) return state.leave();
  return color_at<L>(grid.planes, at.i, at.j);
}

/// `o_g(a, b)`. With `kOpposite`, `a` is the input, whose objects may have been extracted ahead.
template <class L>
ARCBATT_ROUTINE Word Objects(State<L>& state, const Call& call) {
  if (call.b < 0 || call.b > 7) return state.leave();
  const int mode = static_cast<int>(call.b);
  const int first = state.blocks_used;
  const bool has_table = call.has(kOpposite) && state.job.objects != kAbsent;
  if (has_table && state.context.tables[state.job.objects].count[mode] >= 0) {
    const ObjectTable& table = state.context.tables[state.job.objects];
    for (int n = 0; n < table.count[mode]; ++n) {
      state.keep(L::load(state.context.masks[table.first[mode] + n]));
    }
  } else {
    const GridHandle grid = handle_of(call.a);
    Mask* const blocks = state.arena.blocks;
    state.new_blocks(
        store_objects<L>(blocks + grid.planes, grid.height, grid.width, mode, blocks + first));
  }
  return objects_since(state, call.a, first);
}

/// `partition(a)` or, with `kOpposite`, `fgpartition(a)`.
template <class L>
ARCBATT_ROUTINE Word Partition(State<L>& state, const Call& call) {
  const Grid<L> grid = state.grid(call.a);
  const int first = state.blocks_used;
  for_each_color_class<L>(grid.planes,
                          call.has(kOpposite) ? foreground<L>(grid) : all_cells<L>(grid),
                          [&](const Rows<L>& cells) { state.keep(cells); });
  return objects_since(state, call.a, first);
}

/// Bits for the rows, and for the columns, that are of one colour.
struct PlainLines {
  std::uint32_t rows;
  std::uint32_t columns;
};

template <class L>
ARCBATT_INLINE PlainLines plain_lines(const Grid<L>& grid) {
  Rows<L> across = L::zero();
  Rows<L> down = L::zero();
  for (const Rows<L>& plane : grid.planes.plane) {
    across |= plane ^ plane >> 1;
    down |= plane ^ L::up(plane);
  }
  return {
      low_bits(grid.height) & ~L::occupied_rows(across & rectangle<L>(grid.height, grid.width - 1)),
      low_bits(grid.width) & ~L::or_rows(down & rectangle<L>(grid.height - 1, grid.width))};
}

/// `frontiers(a)`, not yet sorted.
template <class L>
ARCBATT_ROUTINE Word Frontiers(State<L>& state, const Call& call) {
  const Grid<L> grid = state.grid(call.a);
  const int first = state.blocks_used;
  PlainLines lines = plain_lines<L>(grid);
  for (; lines.rows != 0; lines.rows &= lines.rows - 1) {
    state.keep(rectangle<L>({lowest_bit(lines.rows), 0, 1, grid.width}));
  }
  for (; lines.columns != 0; lines.columns &= lines.columns - 1) {
    state.keep(rectangle<L>({0, lowest_bit(lines.columns), grid.height, 1}));
  }
  return objects_since(state, call.a, first);
}

/// Where the grid `a` shows the object `b`.
template <class L>
ARCBATT_ROUTINE Word Occurrences(State<L>& state, const Call& call) {
  const Grid<L> grid = state.grid(call.a);
  const Patch pattern = patch_of(call.b);
  const Box box = state.bounds(pattern);
  // An empty pattern also occurs just past the last row and column.
  if (box.height == 0 && greatest(grid.height, grid.width) == kSide) return state.leave();
  const Rows<L> cells = state.cells_at(pattern, {box.top, box.left});
  state.ticks += grid.height * grid.width * L::count(cells) / (4 * kTickWork);
  return state.new_indices(
      occurrences<L>(grid, state.colors_at(pattern, {box.top, box.left}), cells));
}

/// The grid `a` as a list of lists of colours.
template <class L>
ARCBATT_ROUTINE Word GridRows(State<L>& state, const Call& call) {
  const Grid<L> grid = state.grid(call.a);
  const List rows = state.new_list(grid.height);
  for (int i = 0; i < grid.height; ++i) {
    const ColorRow<L> colors(grid.planes, i);
    const List row = state.new_list(grid.width);
    for (int j = 0; j < grid.width; ++j) state.set_item(row, j, colors[j]);
    state.set_item(rows, i, list_word(row));
  }
  return list_word(rows);
}

}  // namespace arcbatt::kernels::tape
