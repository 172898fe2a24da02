#pragma once

// Parts of the bounding boxes of objects.

#include "kernels/ops/workspace.hpp"

// clang-format off
#define ARCBATT_ZONE_OPERATIONS(X) \
  X(zones)
// clang-format on

namespace arcbatt::kernels::board {

constexpr int kWidestMargin = 8;

/// Sets of the rows, or of the columns, of a box that may reach beyond the board.
struct Side {
  int start;
  int size;

  /// Of `pattern`, whose bit 0 is the box's first line.
  ARCBATT_INLINE std::uint32_t lines(std::uint64_t pattern) const {
    pattern &= (std::uint64_t{1} << size) - 1;
    return static_cast<std::uint32_t>(start < 0 ? pattern >> -start : pattern << start);
  }
  ARCBATT_INLINE std::uint32_t line(int n) const { return lines(std::uint64_t{1} << n); }
  ARCBATT_INLINE std::uint32_t first(int count) const {
    return lines((std::uint64_t{1} << count) - 1);
  }
  ARCBATT_INLINE std::uint32_t all() const { return first(size); }
  ARCBATT_INLINE std::uint32_t ends(int depth = 0) const {
    return line(depth) | line(size - 1 - depth);
  }
  ARCBATT_INLINE std::uint32_t inner(int depth = 1) const {
    return first(size - depth) & ~first(depth);
  }
  ARCBATT_INLINE std::uint32_t middle() const { return ends(size / 2); }
  ARCBATT_INLINE std::uint32_t last_half() const { return all() ^ first((size + 1) / 2); }
  ARCBATT_INLINE std::uint32_t alternate(int from) const {
    return lines(0x5555555555555555U << from % 2);
  }
  ARCBATT_INLINE std::uint32_t thirds() const { return lines(0x9249249249249249); }
};

/// Some cells of a box, as the union of two products of rows and columns.
struct Products {
  std::uint32_t rows, columns;
  std::uint32_t more_rows = 0, more_columns = 0;
};

ARCBATT_INLINE Products products_of(ops::Zone zone, Side i, Side j) {
  switch (zone) {
    case ops::Zone::kOutline: return {i.ends(), j.all(), i.all(), j.ends()};
    case ops::Zone::kInside: return {i.inner(), j.inner()};
    case ops::Zone::kCorners: return {i.ends(), j.ends()};
    case ops::Zone::kCentre: return {i.middle(), j.middle()};
    case ops::Zone::kCross: return {i.middle(), j.all(), i.all(), j.middle()};
    case ops::Zone::kMiddleRow: return {i.middle(), j.all()};
    case ops::Zone::kMiddleColumn: return {i.all(), j.middle()};
    case ops::Zone::kTopRow: return {i.line(0), j.all()};
    case ops::Zone::kBottomRow: return {i.line(i.size - 1), j.all()};
    case ops::Zone::kLeftColumn: return {i.all(), j.line(0)};
    case ops::Zone::kRightColumn: return {i.all(), j.line(j.size - 1)};
    case ops::Zone::kTopHalf: return {i.first(i.size / 2), j.all()};
    case ops::Zone::kBottomHalf: return {i.last_half(), j.all()};
    case ops::Zone::kLeftHalf: return {i.all(), j.first(j.size / 2)};
    case ops::Zone::kRightHalf: return {i.all(), j.last_half()};
    case ops::Zone::kEvenRows: return {i.alternate(0), j.all()};
    case ops::Zone::kEvenColumns: return {i.all(), j.alternate(0)};
    case ops::Zone::kRowsFromBottom: return {i.alternate(i.size - 1), j.all()};
    case ops::Zone::kColumnsFromRight: return {i.all(), j.alternate(j.size - 1)};
    case ops::Zone::kChequers:
      return {i.alternate(0), j.alternate(0), i.alternate(1), j.alternate(1)};
    case ops::Zone::kThirdRows: return {i.thirds(), j.all()};
    case ops::Zone::kThirdColumns: return {i.all(), j.thirds()};
    default: return {i.all(), j.all()};
  }
}

template <class L>
ARCBATT_APART Rows<L> zone_of(ops::Zone zone, Side i, Side j) {
  if (zone == ops::Zone::kSideMiddles) {
    return (product<L>(i.middle(), j.all()) | product<L>(i.all(), j.middle())) &
           ~product<L>(i.inner(), j.inner());
  }
  if (zone == ops::Zone::kDiagonals || zone == ops::Zone::kEvenRings) {
    Rows<L> cells = L::zero();
    for (int depth = 0; 2 * depth < least(i.size, j.size); ++depth) {
      cells ^= zone == ops::Zone::kDiagonals ? product<L>(i.ends(depth), j.ends(depth))
                                             : product<L>(i.inner(depth), j.inner(depth));
    }
    return cells;
  }
  const Products parts = products_of(zone, i, j);
  const Rows<L> cells = product<L>(parts.rows, parts.columns);
  return parts.more_rows == 0 ? cells : cells | product<L>(parts.more_rows, parts.more_columns);
}

template <class L>
ARCBATT_APART bool zones(Layer<L>& out, Workspace& workspace, const Layer<L>& layer,
                         ops::Reading reading, ops::Zone zone, int margin) {
  const Objects* const objects = objects_of<L>(workspace, layer, reading);
  if (objects == nullptr || margin < 0 || margin > kWidestMargin) return false;
  // Smaller boxes lie on top, which shows only where there are several colours.
  int order[kMostObjects];
  for (int n = 0; n < objects->count; ++n) {
    const Box& box = objects->list[n].box;
    const int key = (kSide * kSide - box.height * box.width) * kMostObjects + n;
    int place = n;
    for (; layer.is_mixed() && place > 0 && order[place - 1] > key; --place) {
      order[place] = order[place - 1];
    }
    order[place] = key;
  }
  blank_like<L>(out, layer);
  const Rows<L> all = layer.all();
  for (int n = 0; n < objects->count; ++n) {
    const auto& [box, color] = objects->list[order[n] % kMostObjects];
    const Side rows{box.top - margin, box.height + 2 * margin};
    const Side columns{box.left - margin, box.width + 2 * margin};
    draw<L>(out, zone_of<L>(zone, rows, columns) & all, color);
  }
  return true;
}

}  // namespace arcbatt::kernels::board
