#pragma once

// A layer in registers: a grid whose cells may be clear. The board definitions of the operations
// are written in this vocabulary, in which a layer of one colour costs no more than a mask.

#include "kernels/board/colors.hpp"
#include "kernels/ops/modes.hpp"

namespace arcbatt::kernels::board {

constexpr int kClear = -1;
constexpr int kColors = kMaxColor + 1;

/// A set of colours: colour c is bit c.
using Colors = std::uint32_t;
constexpr Colors kAllColors = (1U << kColors) - 1;

ARCBATT_INLINE Colors color_bit(int color) { return color == kClear ? 0 : 1U << color; }
ARCBATT_INLINE int least(int a, int b) { return a < b ? a : b; }
ARCBATT_INLINE int most(int a, int b) { return a > b ? a : b; }

template <class L>
struct Layer {
  Rows<L> shown;     ///< The cells that are not clear.
  Planes<L> planes;  ///< Only of a mixed layer. They are 0 where it is clear.
  Colors colors;     ///< Those that it has, and perhaps more.
  int height;
  int width;
  std::uint32_t id;  ///< Not 0 for a stored layer, whose objects may be remembered.

  ARCBATT_INLINE bool is_mixed() const { return (colors & (colors - 1)) != 0; }
  ARCBATT_INLINE Rows<L> all() const { return rectangle<L>(height, width); }
  ARCBATT_INLINE Rows<L> clear() const { return all() ^ shown; }
  ARCBATT_INLINE bool has_shape_of(const Layer& other) const {
    return height == other.height && width == other.width;
  }
};

/// Makes `out` all clear. It is false for a shape that these lanes cannot hold.
template <class L>
ARCBATT_INLINE bool blank(Layer<L>& out, int height, int width) {
  out.shown = L::zero();
  out.colors = 0;
  out.height = height;
  out.width = width;
  out.id = 0;
  return height > 0 && height <= L::kRowCount && width > 0 && width <= kSide;
}

template <class L>
ARCBATT_INLINE bool blank_like(Layer<L>& out, const Layer<L>& layer) {
  return blank<L>(out, layer.height, layer.width);
}

/// Gives `out` the cells and colours of `layer` under `move`, which must not merge cells of
/// different colours. `out` may be `layer`.
template <class L, class Move>
ARCBATT_INLINE bool map(Layer<L>& out, const Layer<L>& layer, Move move) {
  out.shown = move(layer.shown);
  out.colors = layer.colors;
  if (!layer.is_mixed()) return true;
  ARCBATT_ROLLED
  for (int p = 0; p < kPlanes; ++p) out.planes.plane[p] = move(layer.planes.plane[p]);
  return true;
}

/// `layer` within `cells`.
template <class L>
ARCBATT_APART bool keep(Layer<L>& out, const Layer<L>& layer, const Rows<L>& cells) {
  blank_like<L>(out, layer);
  return map<L>(out, layer, [&](const Rows<L>& rows) { return rows & cells; });
}

/// Plane `p` of a layer of any colours.
template <class L>
ARCBATT_INLINE Rows<L> plane_of(const Layer<L>& layer, int p) {
  if (layer.is_mixed()) return layer.planes.plane[p];
  return layer.shown & L::splat(all_bits_if((lowest_bit(layer.colors | 1U << 16) >> p & 1) != 0));
}

/// Lays `cells`, which lie within its shape, over `out` in one colour.
template <class L>
ARCBATT_APART void draw(Layer<L>& out, const Rows<L>& cells, int color) {
  if (color == kClear) return;
  if ((out.colors & ~color_bit(color)) != 0) {
    for (int p = 0; p < kPlanes; ++p) {
      const Rows<L> ink = cells & L::splat(all_bits_if((color >> p & 1) != 0));
      out.planes.plane[p] = (plane_of<L>(out, p) & ~cells) | ink;
    }
  }
  out.colors |= color_bit(color);
  out.shown |= cells;
}

/// Lays `layer`, whose cells lie within its shape, over `out`.
template <class L>
ARCBATT_APART void draw(Layer<L>& out, const Layer<L>& layer) {
  if (layer.colors == 0) return;
  if (!layer.is_mixed()) return draw<L>(out, layer.shown, lowest_bit(layer.colors));
  for (int p = 0; p < kPlanes; ++p) {
    out.planes.plane[p] = (plane_of<L>(out, p) & ~layer.shown) | layer.planes.plane[p];
  }
  out.colors |= layer.colors;
  out.shown |= layer.shown;
}

/// Lays `layer` over `out`, under `move` as for `map`.
template <class L, class Move>
ARCBATT_INLINE void draw(Layer<L>& out, const Layer<L>& layer, Move move) {
  Layer<L> moved;
  map<L>(moved, layer, move);
  draw<L>(out, moved);
}

template <class L>
ARCBATT_INLINE Rows<L> cells_of(const Layer<L>& layer, int color) {
  if ((layer.colors & color_bit(color)) == 0) return L::zero();
  return layer.is_mixed() ? cells_of_color<L>(layer.planes, layer.shown, color) : layer.shown;
}

/// Of a cell that is shown.
template <class L>
ARCBATT_INLINE int color_of(const Layer<L>& layer, Point cell) {
  return layer.is_mixed() ? color_at<L>(layer.planes, cell.i, cell.j) : lowest_bit(layer.colors);
}

/// The cells that `a` and `b` both show, in one colour.
template <class L>
ARCBATT_APART Rows<L> equal_cells(const Layer<L>& a, const Layer<L>& b) {
  Rows<L> cells = a.shown & b.shown;
  if (!a.is_mixed() && !b.is_mixed()) return a.colors == b.colors ? cells : L::zero();
  for (int p = 0; p < kPlanes; ++p) cells &= ~(plane_of<L>(a, p) ^ plane_of<L>(b, p));
  return cells;
}

/// Exactly the colours that `layer` has.
template <class L>
ARCBATT_APART Colors colors_of(const Layer<L>& layer) {
  Colors found = 0;
  for (Colors left = layer.colors; left != 0; left &= left - 1) {
    if (L::any(cells_of<L>(layer, lowest_bit(left)))) found |= left & -left;
  }
  return found;
}

/// How many cells have each colour.
struct Census {
  Colors colors;
  int counts[kColors];  ///< Only of those colours.

  /// Of `among`. Ties go to the smaller colour, and it is clear if there is none.
  ARCBATT_INLINE int extreme(Colors among, int sign) const {
    int best = kClear;
    for (Colors left = colors & among; left != 0; left &= left - 1) {
      const int color = lowest_bit(left);
      if (best == kClear || sign * counts[color] > sign * counts[best]) best = color;
    }
    return best;
  }
  ARCBATT_INLINE int commonest(Colors among = kAllColors) const { return extreme(among, 1); }
  ARCBATT_INLINE int rarest(Colors among = kAllColors) const { return extreme(among, -1); }
};

template <class L>
ARCBATT_APART Census census_of(const Layer<L>& layer, const Rows<L>& cells) {
  Census census;
  census.colors = 0;
  Rows<L> uncounted = cells & layer.shown;
  for (Colors left = layer.colors; L::any(uncounted); left &= left - 1) {
    const int color = lowest_bit(left);
    const Rows<L> own = cells_of<L>(layer, color) & uncounted;
    if (!L::any(own)) continue;
    census.colors |= color_bit(color);
    census.counts[color] = L::count(own);
    uncounted ^= own;
  }
  return census;
}

template <class L>
ARCBATT_INLINE int commonest_color(const Layer<L>& layer, const Rows<L>& cells) {
  if (layer.is_mixed()) return census_of<L>(layer, cells).commonest();
  return L::any(cells & layer.shown) ? lowest_bit(layer.colors) : kClear;
}

}  // namespace arcbatt::kernels::board
