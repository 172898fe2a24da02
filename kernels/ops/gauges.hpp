#pragma once

// Layers that hold a small number in each cell, and the selections that are made from them.

#include "kernels/ops/layers.hpp"
#include "kernels/ops/strokes.hpp"

// clang-format off
#define ARCBATT_GAUGE_OPERATIONS(X) \
  X(neighbour_counts) X(like_neighbours) X(run_lengths) X(sightings) X(line_counts) X(distances) \
  X(at_least) X(highest) X(lowest)
// clang-format on

namespace arcbatt::kernels::board {

/// Adds 1 to the numbers of `cells`, which stop at 14.
template <class L>
ARCBATT_INLINE void increment(Planes<L>& numbers, Rows<L> cells) {
  cells &= ~(numbers.plane[1] & numbers.plane[2] & numbers.plane[3]);
  for (Rows<L>& plane : numbers.plane) {
    plane ^= cells;
    cells &= ~plane;
  }
}

/// The cells whose number is higher in `a`.
template <class L>
ARCBATT_INLINE Rows<L> higher(const Planes<L>& a, const Planes<L>& b) {
  Rows<L> cells = L::zero();
  for (int p = 0; p < kPlanes; ++p) cells ^= (a.plane[p] ^ b.plane[p]) & (cells ^ a.plane[p]);
  return cells;
}

/// Makes `out` a layer of zeros on `cells`, for numbers up to `highest`.
template <class L>
ARCBATT_INLINE void zeros(Layer<L>& out, const Layer<L>& layer, const Rows<L>& cells,
                          int highest = kMaxColor) {
  blank_like<L>(out, layer);
  out.shown = cells;
  out.planes = solid<L>(0);
  out.colors = low_bits(highest + 1);
}

/// For each of `cells`, in how many of the ways it is in `counted(way)`.
template <class L, class Counted>
ARCBATT_INLINE bool count_ways(Layer<L>& out, const Layer<L>& layer, const Rows<L>& cells,
                               ops::Ways ways, Counted counted) {
  zeros<L>(out, layer, cells, bit_count(set_of(ways)));
  for_each_way(set_of(ways), [&](int way) { increment<L>(out.planes, counted(way) & cells); });
  return true;
}

template <class L>
ARCBATT_APART bool neighbour_counts(Layer<L>& out, const Layer<L>& layer, ops::Ways ways) {
  return count_ways<L>(out, layer, layer.all(), ways,
                       [&](int way) { return step<L>(layer.shown, way); });
}

template <class L>
ARCBATT_APART bool like_neighbours(Layer<L>& out, const Layer<L>& layer, ops::Ways ways) {
  return count_ways<L>(out, layer, layer.shown, ways,
                       [&](int way) { return alike<L>(layer, way); });
}

template <class L>
ARCBATT_APART bool sightings(Layer<L>& out, const Layer<L>& layer, ops::Ways ways) {
  return count_ways<L>(out, layer, layer.all(), ways,
                       [&](int way) { return ray<L>(layer.shown, layer.clear(), way); });
}

/// Adds to each cell of `links` how many of `cells` it reaches by steps along them.
template <class L>
ARCBATT_APART void count_ahead(Planes<L>& numbers, Workspace& workspace, Rows<L> cells,
                               const Rows<L>& links, int way) {
  for (; L::any(cells = step<L>(cells, way ^ 1) & links); workspace.work += 2) {
    increment<L>(numbers, cells);
  }
}

template <class L>
ARCBATT_APART bool run_lengths(Layer<L>& out, Workspace& workspace, const Layer<L>& layer,
                               ops::Ways ways) {
  zeros<L>(out, layer, layer.shown);
  for_each_way(axes_of(ways), [&](int axis) {
    Planes<L> lengths = keep_only<L>(solid<L>(1), layer.shown);
    count_ahead<L>(lengths, workspace, layer.shown, alike<L>(layer, axis), axis);
    count_ahead<L>(lengths, workspace, layer.shown, alike<L>(layer, axis ^ 1), axis ^ 1);
    out.planes = kernels::overlay<L>(out.planes, lengths, higher<L>(lengths, out.planes));
  });
  return true;
}

template <class L>
ARCBATT_APART bool line_counts(Layer<L>& out, Workspace& workspace, const Layer<L>& layer,
                               ops::Ways ways) {
  zeros<L>(out, layer, layer.all());
  for_each_way(axes_of(ways), [&](int axis) {
    increment<L>(out.planes, layer.shown);
    count_ahead<L>(out.planes, workspace, layer.shown, out.shown, axis);
    count_ahead<L>(out.planes, workspace, layer.shown, out.shown, axis ^ 1);
  });
  return true;
}

template <class L>
ARCBATT_APART bool distances(Layer<L>& out, Workspace& workspace, const Layer<L>& layer,
                             ops::Ways ways, int period) {
  if (period < 0 || period > kColors) return false;
  zeros<L>(out, layer, layer.shown, period > 1 ? period - 1 : kMaxColor);
  const Rows<L> all = layer.all();
  Rows<L> front = layer.shown;
  for (int number = 0; L::any(front = neighbors<L>(front, set_of(ways)) & all & ~out.shown);) {
    number = number + 1 == period ? 0 : least(number + 1, kMaxColor);
    out.shown |= front;
    for (int p = 0; p < kPlanes; ++p) {
      out.planes.plane[p] |= front & L::splat(all_bits_if((number >> p & 1) != 0));
    }
    workspace.work += 2;
  }
  return true;
}

template <class L>
ARCBATT_APART Rows<L> cells_at_least(const Layer<L>& numbers, int bound) {
  Rows<L> cells = numbers.shown;
  for (int p = 0; p < kPlanes && bound > 0; ++p) {
    cells =
        (bound >> p & 1) != 0 ? cells & plane_of<L>(numbers, p) : cells | plane_of<L>(numbers, p);
  }
  return cells;
}

template <class L>
ARCBATT_APART bool at_least(Layer<L>& out, const Layer<L>& numbers, int bound) {
  return keep<L>(out, numbers, cells_at_least<L>(numbers, bound));
}

template <class L>
ARCBATT_APART bool highest(Layer<L>& out, const Layer<L>& numbers) {
  const Colors colors = numbers.id != 0 ? numbers.colors : colors_of<L>(numbers);
  return only<L>(out, numbers, colors == 0 ? kClear : highest_bit(colors));
}

template <class L>
ARCBATT_APART bool lowest(Layer<L>& out, const Layer<L>& numbers) {
  const Colors colors = numbers.id != 0 ? numbers.colors : colors_of<L>(numbers);
  return only<L>(out, numbers, colors == 0 ? kClear : lowest_bit(colors));
}

}  // namespace arcbatt::kernels::board
