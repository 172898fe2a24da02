#pragma once

// Numbers and tables that are read from a layer. A number is held as a pair of it.

#include "kernels/ops/framing.hpp"
#include "kernels/ops/gauges.hpp"

// clang-format off
#define ARCBATT_CONTEXT_OPERATIONS(X) X(count_objects) X(at_most) X(by_list) X(by_legend)
// clang-format on

namespace arcbatt::kernels::board {

template <class L>
ARCBATT_APART bool count_objects(Layer<L>& out, Workspace& workspace, const Layer<L>& layer,
                                 ops::Reading reading) {
  int count = 0;
  if (reading == ops::Reading::kCells) {
    count = L::count(layer.shown);
  } else {
    for_each_object<L>(layer, reading, [&](const Rows<L>&) { ++count; });
    workspace.work += 4 * count;
  }
  return pair<L>(out, least(count, kMaxColor), least(count, kMaxColor));
}

template <class L>
ARCBATT_APART bool at_most(Layer<L>& out, const Layer<L>& numbers, int bound) {
  return keep<L>(out, numbers, ~cells_at_least<L>(numbers, bound + 1));
}

template <class L>
ARCBATT_APART bool by_list(Layer<L>& out, Workspace& workspace, const Layer<L>& numbers,
                           const Layer<L>& list) {
  blank_like<L>(out, numbers);
  Rows<L> left = list.shown;
  for (int n = 0; n < kColors && L::any(left); ++n, workspace.work += 6) {
    draw<L>(out, cells_of<L>(numbers, n), color_of<L>(list, first_cell<L>(left)));
    left ^= keep_first_cell<L>(left);
  }
  return true;
}

template <class L>
ARCBATT_APART bool by_legend(Layer<L>& out, Workspace& workspace, const Layer<L>& layer,
                             const Layer<L>& legend, Point offset) {
  blank_like<L>(out, layer);
  for (Colors left = layer.colors & legend.colors; left != 0; left &= left - 1) {
    const Rows<L> keys = cells_of<L>(legend, lowest_bit(left));
    const Rows<L> values = shift<L>(keys, offset.i, offset.j) & (legend.shown ^ keys);
    workspace.work += 6;
    if (!L::any(values)) continue;
    draw<L>(out, cells_of<L>(layer, lowest_bit(left)), color_of<L>(legend, first_cell<L>(values)));
  }
  return true;
}

}  // namespace arcbatt::kernels::board
