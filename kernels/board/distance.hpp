#pragma once

// How far apart two sets of cells are.

#include "kernels/board/masks.hpp"

namespace arcbatt::kernels {

constexpr int kGravitateSteps = 42;

/// The least Manhattan distance between a cell of each, or -1 if either is empty.
template <class L>
ARCBATT_ROUTINE int manhattan(Rows<L> a, const Rows<L>& b) {
  if (!L::any(a) || !L::any(b)) return -1;
  int distance = 0;
  for (; !L::any(a & b); ++distance) a |= edge_neighbors<L>(a);
  return distance;
}

/// Whether the distance is exactly 1.
template <class L>
ARCBATT_INLINE bool adjacent(const Rows<L>& a, const Rows<L>& b) {
  return !L::any(a & b) && L::any(edge_neighbors<L>(a) & b);
}

namespace detail {

/// One step along a unit vector.
template <class L>
ARCBATT_INLINE Rows<L> step(const Rows<L>& cells, int di, int dj) {
  if (di != 0) return di > 0 ? L::down(cells) : L::up(cells);
  return dj > 0 ? cells << 1 : cells >> 1;
}

/// A cell that has just left the board can still touch `goal`, so touching along the way is found
/// as overlap one step earlier or later. Overlap is always on the board.
template <class L>
ARCBATT_INLINE int steps_until_adjacent(Rows<L> walker, const Rows<L>& goal, int di, int dj) {
  const Rows<L> beside = di != 0 ? goal << 1 | goal >> 1 : L::up(goal) | L::down(goal);
  const Rows<L> ahead_or_beside = step<L>(goal, -di, -dj) | beside;
  bool overlapped = L::any(step<L>(walker, -di, -dj) & goal);
  for (int steps = 0; steps < kGravitateSteps; ++steps) {
    const bool overlaps = L::any(walker & goal);
    if (!overlaps && (overlapped || L::any(walker & ahead_or_beside))) return steps;
    overlapped = overlaps;
    walker = step<L>(walker, di, dj);
  }
  return kGravitateSteps;
}

}  // namespace detail

/// The offset that brings `source` next to `destination`: vertical if they share a column, else
/// horizontal, and 42 steps long if they never touch. The primitive fails on an empty set; here
/// that gives (0, 0).
template <class L>
ARCBATT_ROUTINE Point gravitate(const Rows<L>& source, const Rows<L>& destination) {
  const Box from = bounding_box<L>(source);
  const Box to = bounding_box<L>(destination);
  if (from.height == 0 || to.height == 0) return {0, 0};
  int di = 0;
  int dj = 0;
  if ((L::or_rows(source) & L::or_rows(destination)) != 0) {
    di = from.top + from.height / 2 < to.top + to.height / 2 ? 1 : -1;
  } else {
    dj = from.left + from.width / 2 < to.left + to.width / 2 ? 1 : -1;
  }
  const int steps = detail::steps_until_adjacent<L>(source, destination, di, dj);
  return {di * steps, dj * steps};
}

}  // namespace arcbatt::kernels
