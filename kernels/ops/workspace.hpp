#pragma once

// What the operations use beyond their registers: lists of masks, and a count of their work.

#include "kernels/board/objects.hpp"
#include "kernels/ops/ways.hpp"

namespace arcbatt::kernels::board {

/// An operation gives no result for a layer with more objects, or more runs of one colour.
constexpr int kMostObjects = 128;
constexpr int kMostRuns = 48;
constexpr int kRememberedGrids = 6;

struct Object {
  Box box;
  int color;  ///< Its commonest.
};

/// The objects of one layer, in reading order of their first cells.
struct Objects {
  Mask cells[kMostObjects];
  Object list[kMostObjects];
  std::uint64_t key;  ///< Which layer and reading they are of, or 0.
  int count;          ///< Over `kMostObjects` if they did not all fit.
};

/// The memory of one core or warp.
struct OperationMemory {
  /// By grid, so that the steps on one value share its objects.
  Objects objects[kRememberedGrids];
  Mask fronts[kMostRuns];
  Mask claims[kMostRuns];
};

/// What an operation gets for the grid in hand: scratch memory, and a counter of its work.
struct Workspace {
  OperationMemory* memory;
  int grid;
  /// In iterations of a loop over one mask. A cache hit counts in full, so that devices agree.
  std::uint32_t work;
};

/// Calls `visit(cells, color)` for the runs of one colour that `cells` make in reading order. Where
/// the first or the last cell to draw a place decides its colour, a run can draw all at once.
template <class L, class Visit>
ARCBATT_INLINE bool for_each_run(Workspace& workspace, const Layer<L>& layer, Rows<L> cells,
                                 Visit visit) {
  for (int runs = 0; L::any(cells); ++runs) {
    if (runs == kMostRuns) return false;
    const int color = color_of<L>(layer, first_cell<L>(cells));
    Rows<L> run = cells;
    if (const Rows<L> others = cells & ~cells_of<L>(layer, color); L::any(others)) {
      const Point end = first_cell<L>(others);
      run &= rectangle<L>(end.i, kSide) | rectangle<L>(end.i + 1, end.j);
    }
    cells ^= run;
    workspace.work += 10;
    visit(run, color);
  }
  return true;
}

/// Of a reading that does not follow links: the object that holds the first of `cells`.
template <class L>
ARCBATT_INLINE Rows<L> first_group(const Layer<L>& layer, const Rows<L>& cells,
                                   ops::Reading reading) {
  const Point first = first_cell<L>(cells);
  switch (reading) {
    case ops::Reading::kByColour: return cells_of<L>(layer, color_of<L>(layer, first));
    case ops::Reading::kRows: return cells & whole_row<L>(first.i);
    case ops::Reading::kColumns: return cells & L::splat(1U << first.j);
    case ops::Reading::kWhole: return cells;
    default: break;
  }
  Rows<L> group = single_cell<L>(first.i, first.j);
  while (reading == ops::Reading::kNearby) {
    const Rows<L> near = neighbors<L>(group | neighbors<L>(group, kAllWays), kAllWays) & cells;
    if (!L::any(near & ~group)) break;
    group |= near;
  }
  return group;
}

/// Calls `visit(cells)` for each object, found as `o_g` finds them.
template <class L, class Visit>
ARCBATT_INLINE void for_each_object(const Layer<L>& layer, ops::Reading reading, Visit visit) {
  if (reading <= ops::Reading::kMixedCorners) {
    const bool diagonal = (static_cast<int>(reading) & 1) != 0;
    Links<L> links = link_cells<L>(layer.shown, diagonal);
    if (reading <= ops::Reading::kCorners && layer.is_mixed()) {
      links = cut_between_colors<L>(links, layer.planes);
    }
    return for_each_linked<L>(layer.shown, links, diagonal, visit);
  }
  for (Rows<L> left = layer.shown; L::any(left);) {
    const Rows<L> group = first_group<L>(layer, left, reading);
    left ^= group;
    visit(group);
  }
}

ARCBATT_INLINE bool is_of_one_color(ops::Reading reading) {
  return reading <= ops::Reading::kCorners || reading == ops::Reading::kByColour;
}

/// A layer's objects, cached. Null if there are too many. They last until the next call.
template <class L>
ARCBATT_APART const Objects* objects_of(Workspace& workspace, const Layer<L>& layer,
                                        ops::Reading reading) {
  Objects& objects = workspace.memory->objects[workspace.grid % kRememberedGrids];
  const std::uint64_t key = std::uint64_t{layer.id} << 16 | L::kRowCount << 8 | int(reading);
  if (layer.id == 0 || objects.key != key) {
    int count = 0;
    for_each_object<L>(layer, reading, [&](const Rows<L>& cells) {
      if (count++ >= kMostObjects) return;
      const int color = is_of_one_color(reading) || !layer.is_mixed()
                            ? color_of<L>(layer, first_cell<L>(cells))
                            : commonest_color<L>(layer, cells);
      L::store(objects.cells[count - 1], cells);
      L::store_word(&objects.list[count - 1], Object{bounding_box<L>(cells), color});
    });
    L::store_word(&objects.count, count);
    L::store_word(&objects.key, key);
  }
  workspace.work += 8 * objects.count;
  return objects.count <= kMostObjects ? &objects : nullptr;
}

/// Object `n` alone.
template <class L>
ARCBATT_INLINE void cut_out(Layer<L>& out, const Layer<L>& layer, ops::Reading reading,
                            const Objects& objects, int n) {
  if (is_of_one_color(reading)) {
    out.shown = L::load(objects.cells[n]);
    out.colors = color_bit(objects.list[n].color);
  } else {
    keep<L>(out, layer, L::load(objects.cells[n]));
  }
}

}  // namespace arcbatt::kernels::board
