#pragma once

#include "kernels/board/colors.hpp"
#include "kernels/tape/words.hpp"

namespace arcbatt::kernels::tape {

/// An instruction, with the values of its operands.
struct Call {
  Word a;
  Word b;
  Word c;
  int x;
  int y;
  std::uint8_t variant;
  std::uint8_t flags;
  std::uint8_t b_register;

  ARCBATT_INLINE bool has(std::uint8_t flag) const { return (flags & flag) != 0; }
};

/// One evaluation in progress. On a warp every lane has a copy, and all the copies are equal.
template <class L>
struct State {
  const Context& context;
  const Job& job;
  Arena& arena;
  Word* registers;
  std::uint32_t next;  ///< The next instruction.
  Status status = Status::kRunning;
  int blocks_used = 1;  ///< Block 0 stands for no planes.
  int words_used = 0;
  std::uint64_t ticks = 0;
  /// Cells that were dropped under `kMayClip` or `kMayCover`. The interpreter would carry them.
  std::uint64_t spilled = 0;

  // The instruction that stops the tape runs on to its end, and its result is dropped.
  ARCBATT_INLINE Word leave() {
    if (status == Status::kRunning) status = Status::kLeftBoard;
    return 0;
  }
  ARCBATT_INLINE Word fail(const Call& call) {
    if (status == Status::kRunning && call.has(kMayFail)) status = Status::kFailed;
    return leave();
  }

  ARCBATT_INLINE int new_blocks(int count) {
    const int first = blocks_used;
    blocks_used += count;
    if (blocks_used > Arena::kBlockLimit) leave();
    return first;
  }
  /// An empty list, if one of this size leaves the board.
  ARCBATT_INLINE List new_list(Word size) {
    const List list{words_used, static_cast<int>(size <= kMaxItems ? size : leave())};
    words_used += list.size;
    if (words_used > Arena::kWordLimit) leave();
    return list;
  }
  /// Shortens the newest list.
  ARCBATT_INLINE Word cut(List list, int size) {
    words_used = list.first + size;
    return list_word({list.first, size});
  }
  ARCBATT_INLINE Word item(List list, int n) const { return arena.words[list.first + n]; }
  ARCBATT_INLINE void set_item(List list, int n, Word word) {
    L::store_word(&arena.words[list.first + n], word);
  }

  ARCBATT_INLINE int keep(const Rows<L>& cells) {
    const int block = new_blocks(1);
    L::store(arena.blocks[block], cells);
    return block;
  }
  ARCBATT_INLINE int keep(const Planes<L>& planes) {
    const int block = new_blocks(kPlanes);
    store_planes<L>(&arena.blocks[block], planes);
    return block;
  }

  ARCBATT_INLINE Grid<L> grid(Word word) const {
    const GridHandle handle = handle_of(word);
    return {load_planes<L>(&arena.blocks[handle.planes]), handle.height, handle.width};
  }
  ARCBATT_INLINE Word new_grid(const Grid<L>& grid) {
    return grid_word({keep(grid.planes), grid.height, grid.width});
  }

  ARCBATT_INLINE Rows<L> cells(const Patch& patch) const {
    return L::load(arena.blocks[patch.mask]);
  }
  ARCBATT_INLINE Planes<L> colors(const Patch& patch) const {
    return patch.planes == 0 ? solid<L>(patch.color) : load_planes<L>(&arena.blocks[patch.planes]);
  }
  /// A patch's cells in the window at `origin`, without those outside it.
  ARCBATT_INLINE Rows<L> cells_at(const Patch& patch, Point origin) const {
    const int down = patch.origin.i - origin.i;
    const int across = patch.origin.j - origin.j;
    return (down | across) == 0 ? cells(patch) : shift<L>(cells(patch), down, across);
  }
  ARCBATT_INLINE Planes<L> colors_at(const Patch& patch, Point origin) const {
    const int down = patch.origin.i - origin.i;
    const int across = patch.origin.j - origin.j;
    if (patch.planes == 0 || (down | across) == 0) return colors(patch);
    return shift_planes<L>(colors(patch), down, across);
  }
  /// The bounding box, in the program's coordinates. Its height is 0 if there are no cells.
  ARCBATT_INLINE Box bounds(const Patch& patch) const {
    const Box box = bounding_box<L>(cells(patch));
    return {box.top + patch.origin.i, box.left + patch.origin.j, box.height, box.width};
  }
  ARCBATT_INLINE Word placed(const Patch& patch) {
    const bool in_reach = within(patch.origin.i, kReach) && within(patch.origin.j, kReach);
    return in_reach ? patch_word(patch) : leave();
  }
  ARCBATT_INLINE Word new_indices(const Rows<L>& cells, Point origin = {0, 0}) {
    return placed({keep(cells), 0, 0, origin});
  }
};

/// The smallest box around both. An empty one counts for nothing.
ARCBATT_INLINE Box enclosing(Box a, Box b) {
  if (a.height == 0 || b.height == 0) return a.height == 0 ? b : a;
  const int top = least(a.top, b.top);
  const int left = least(a.left, b.left);
  return {top, left, greatest(a.top + a.height, b.top + b.height) - top,
          greatest(a.left + a.width, b.left + b.width) - left};
}

ARCBATT_INLINE bool fits_window(Box box) { return box.height <= kSide && box.width <= kSide; }

/// The origin of a window that holds `box`, or that clips it to the board. It prefers (0, 0), as
/// patches in one window combine without being moved.
ARCBATT_INLINE Point window_for(Box box, bool may_clip) {
  const bool on_board = box.top >= 0 && box.left >= 0 && box.top + box.height <= kSide &&
                        box.left + box.width <= kSide;
  return on_board || may_clip ? Point{0, 0} : Point{box.top, box.left};
}

/// Finds one window for two patches. False if they lie too far apart.
template <class L>
ARCBATT_INLINE bool common_window(const State<L>& state, const Patch& a, const Patch& b,
                                  Point& origin) {
  origin = a.origin;
  if (a.origin.i == b.origin.i && a.origin.j == b.origin.j) return true;
  const Box box = enclosing(state.bounds(a), state.bounds(b));
  origin = {box.top, box.left};
  return fits_window(box);
}

}  // namespace arcbatt::kernels::tape
