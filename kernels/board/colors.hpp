#pragma once

// Colours. Every `color` argument is -1 to 14.

#include "kernels/board/grid.hpp"

namespace arcbatt::kernels {

ARCBATT_INLINE Palette palette_bit(int color) { return 1U << (color - kMinColor); }

/// `colors` is not empty. `colors &= colors - 1` steps to the next.
ARCBATT_INLINE int smallest_color(Palette colors) { return lowest_bit(colors) + kMinColor; }

/// The colour whose low four bits are `bits`.
ARCBATT_INLINE int color_from_bits(std::uint32_t bits) {
  return static_cast<int>((bits + 1) & 15) - 1;
}

/// One colour in all 32 by 32 cells.
template <class L>
ARCBATT_INLINE Planes<L> solid(int color) {
  Planes<L> planes;
  for (int p = 0; p < kPlanes; ++p) planes.plane[p] = L::splat(all_bits_if((color >> p & 1) != 0));
  return planes;
}

/// `planes`, with the colours of `paint` in `cells`.
template <class L>
ARCBATT_INLINE Planes<L> overlay(Planes<L> planes, const Planes<L>& paint, const Rows<L>& cells) {
  for (int p = 0; p < kPlanes; ++p) planes.plane[p] ^= (planes.plane[p] ^ paint.plane[p]) & cells;
  return planes;
}

template <class L>
ARCBATT_INLINE Rows<L> cells_of_color(const Planes<L>& planes, const Rows<L>& within, int color) {
  return within & ~differing_cells<L>(planes, solid<L>(color));
}

/// (i, j) is on the board.
template <class L>
ARCBATT_INLINE int color_at(const Planes<L>& planes, int i, int j) {
  Rows<L> bits = L::zero();
  for (int p = 0; p < kPlanes; ++p) bits |= (planes.plane[p] >> j & L::splat(1)) << p;
  return color_from_bits(L::row(bits, i));
}

template <class L>
ARCBATT_ROUTINE Palette palette(const Planes<L>& planes, const Rows<L>& within) {
  const auto& [bit0, bit1, bit2, bit3] = planes.plane;
  const Rows<L> low[] = {~bit1 & ~bit0, ~bit1 & bit0, bit1 & ~bit0, bit1 & bit0};
  const Rows<L> high[] = {~bit3 & ~bit2, ~bit3 & bit2, bit3 & ~bit2, bit3 & bit2};
  // Each row gathers its own palette, so that one reduction serves all sixteen colours.
  Rows<L> by_row = L::zero();
  for (int h = 0; h < 4; ++h) {
    const Rows<L> group = high[h] & within;
    for (int l = 0; l < 4; ++l) {
      const Palette bit = palette_bit(color_from_bits(4 * h + l));
      by_row |= ~L::where_equal(group & low[l], L::zero()) & L::splat(bit);
    }
  }
  return L::or_rows(by_row);
}

namespace detail {

/// `within` has `others` cells that are not of colour 0, and `zeros` that are. Counting all of
/// ARC's colours takes less time than mispredicting which are there.
template <class L>
ARCBATT_ROUTINE int most_common_by_count(const Planes<L>& planes, const Rows<L>& within, int zeros,
                                         int others) {
  const auto rank = [](int count, int color) { return 16 * count + kMaxColor - color; };
  int best = rank(zeros, 0);
  const auto offer = [&](int color, int count) {
    others -= count;
    best = rank(count, color) > best ? rank(count, color) : best;
  };
  const auto& [bit0, bit1, bit2, bit3] = planes.plane;
  const Rows<L> low[] = {~bit1 & ~bit0, ~bit1 & bit0, bit1 & ~bit0, bit1 & bit0};
  const Rows<L> high[] = {~bit3 & ~bit2 & within, ~bit3 & bit2 & within, bit3 & ~bit2 & within};
  for (int color = 1; color < 10; ++color) offer(color, L::count(high[color / 4] & low[color % 4]));
  for (int bits = 10; bits < 16 && others > 0; ++bits) {
    const int color = color_from_bits(bits);
    offer(color, L::count(cells_of_color<L>(planes, within, color)));
  }
  return kMaxColor - best % 16;
}

}  // namespace detail

/// The smallest on ties. `within` is not empty.
template <class L>
ARCBATT_ROUTINE int most_common_color(const Planes<L>& planes, const Rows<L>& within) {
  // Colour 0 fills more than half of most grids.
  const int zeros = L::count(cells_of_color<L>(planes, within, 0));
  const int others = L::count(within) - zeros;
  return zeros > others ? 0 : detail::most_common_by_count<L>(planes, within, zeros, others);
}

/// The smallest on ties, among the colours present. `within` is not empty.
template <class L>
ARCBATT_ROUTINE int least_common_color(const Planes<L>& planes, const Rows<L>& within) {
  int best = 0;
  int best_count = kSide * kSide + 1;
  for (Palette colors = palette<L>(planes, within); colors != 0; colors &= colors - 1) {
    const int color = smallest_color(colors);
    const int count = L::count(cells_of_color<L>(planes, within, color));
    if (count < best_count) {
      best = color;
      best_count = count;
    }
  }
  return best;
}

/// The cells that are not of the most common colour.
template <class L>
ARCBATT_INLINE Rows<L> foreground(const Grid<L>& grid) {
  const Rows<L> not_zero = differing_cells<L>(grid.planes, solid<L>(0));
  const int others = L::count(not_zero);
  const int zeros = grid.height * grid.width - others;
  if (zeros > others) return not_zero;
  const Rows<L> all = all_cells<L>(grid);
  const int color = detail::most_common_by_count<L>(grid.planes, all, zeros, others);
  return all ^ cells_of_color<L>(grid.planes, all, color);
}

/// Calls `visit(cells)` for each colour in `within`, in ascending order of first cell.
template <class L, class Visit>
ARCBATT_INLINE void for_each_color_class(const Planes<L>& planes, Rows<L> within, Visit&& visit) {
  while (L::any(within)) {
    const Point first = first_cell<L>(within);
    const Rows<L> cells = cells_of_color<L>(planes, within, color_at<L>(planes, first.i, first.j));
    within ^= cells;
    visit(cells);
  }
}

}  // namespace arcbatt::kernels
