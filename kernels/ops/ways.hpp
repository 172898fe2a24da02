#pragma once

// Moving cells in the eight directions, which are numbered as `ops::Ways`. Way `n ^ 1` is the
// opposite of way `n`.

#include "kernels/ops/layer.hpp"

namespace arcbatt::kernels::board {

constexpr int kNorth = 0, kSouth = 1, kWest = 2, kEast = 3, kWays = 8;

/// A bit for each way.
using WaySet = std::uint32_t;
constexpr WaySet kStraightWays = 0x0f, kAllWays = 0xff;

ARCBATT_INLINE WaySet set_of(ops::Ways ways) {
  const int number = static_cast<int>(ways);
  if (ways < ops::Ways::kVertical) return 1U << number;
  if (ways < ops::Ways::kStraight) return 3U << 2 * (number - 8);
  return ways == ops::Ways::kAll ? kAllWays : kStraightWays << 4 * (number - 12);
}

/// One of each pair of opposites.
ARCBATT_INLINE WaySet axes_of(ops::Ways ways) {
  return ways < ops::Ways::kVertical ? set_of(ways) : set_of(ways) & 0x55;
}

ARCBATT_INLINE WaySet opposites(WaySet ways) { return (ways & 0x55) << 1 | (ways >> 1 & 0x55); }

ARCBATT_INLINE Point step_of(int way) {
  return {(0x20201120 >> 4 * way & 3) - 1, (0x02202011 >> 4 * way & 3) - 1};
}

/// The ways by which neighbours reach a cell, in those neighbours' reading order.
ARCBATT_INLINE int way_in_reading_order(int n) { return 0x40623715 >> 4 * n & 7; }

template <class Visit>
ARCBATT_INLINE void for_each_way(WaySet ways, Visit visit) {
  for (; ways != 0; ways &= ways - 1) visit(lowest_bit(ways));
}

template <class Visit>
ARCBATT_INLINE void for_each_way_in_reading_order(WaySet ways, Visit visit) {
  ARCBATT_ROLLED
  for (int n = 0; n < kWays; ++n) {
    if ((ways >> way_in_reading_order(n) & 1) != 0) visit(way_in_reading_order(n));
  }
}

/// The moves below lose only what leaves the lanes, so their callers clip to the grid.
template <class L>
ARCBATT_INLINE Rows<L> step(const Rows<L>& cells, int way) {
  const Point by = step_of(way);
  const Rows<L> moved = by.i < 0 ? L::up(cells) : by.i > 0 ? L::down(cells) : cells;
  return by.j < 0 ? moved >> 1 : by.j > 0 ? moved << 1 : moved;
}

template <class L>
ARCBATT_INLINE Rows<L> leap(const Rows<L>& cells, int way, int steps) {
  const Point by = step_of(way);
  return shift<L>(cells, by.i * steps, by.j * steps);
}

/// The cells that are one step from `cells` in any of the ways.
template <class L>
ARCBATT_INLINE Rows<L> neighbors(const Rows<L>& cells, WaySet ways) {
  if (ways == kStraightWays) return edge_neighbors<L>(cells);
  if (ways == kAllWays) {
    const Rows<L> beside = cells << 1 | cells >> 1;
    return beside | L::up(beside | cells) | L::down(beside | cells);
  }
  Rows<L> reached = L::zero();
  for_each_way(ways, [&](int way) { reached |= step<L>(cells, way); });
  return reached;
}

/// The cells whose neighbour in that way has their colour.
template <class L>
ARCBATT_APART Rows<L> alike(const Layer<L>& layer, int way) {
  Rows<L> cells = layer.shown & step<L>(layer.shown, way ^ 1);
  if (!layer.is_mixed()) return cells;
  for (const Rows<L>& plane : layer.planes.plane) cells &= ~(plane ^ step<L>(plane, way ^ 1));
  return cells;
}

/// `cells`, and all that they reach by strides of `period` over `open`. The strides double.
template <class L>
ARCBATT_APART Rows<L> slide(const Rows<L>& cells, const Rows<L>& open, int way, int period = 1) {
  Rows<L> reached = cells;
  Rows<L> runs = open;
  const Point by = step_of(way);
  // It is quicker to finish than to test for the end, which is an unpredictable branch.
  const int end = by.i == 0 ? kSide : L::kRowCount;
  ARCBATT_ROLLED
  for (int steps = period; steps < end; steps *= 2) {
    reached |= runs & shift<L>(reached, by.i * steps, by.j * steps);
    runs &= shift<L>(runs, by.i * steps, by.j * steps);
  }
  return reached;
}

}  // namespace arcbatt::kernels::board
