#pragma once

// Bringing a layer to another shape. A pair of numbers is held as the shape of a layer.

#include "kernels/ops/copies.hpp"

// clang-format off
#define ARCBATT_FRAMING_OPERATIONS(X) \
  X(crop_to) X(tile_to) X(mirror_to) X(stretch_to) X(pad_to) X(close_up) X(coarse) X(compress) \
  X(trim) X(tophalf) X(bottomhalf) X(lefthalf) X(righthalf) X(upscale) X(downscale) X(hconcat) \
  X(vconcat) X(shape) X(add) X(subtract) X(multiply) X(divide) X(scale_each)
// clang-format on

namespace arcbatt::kernels::board {

/// The part in `box`, which is clear where that lies outside.
template <class L>
ARCBATT_APART bool part(Layer<L>& out, const Layer<L>& layer, Box box) {
  return blank<L>(out, box.height, box.width) &&
         draw_placed<L>(out, layer, {{-box.top, -box.left}});
}

template <class L>
ARCBATT_APART bool crop_to(Layer<L>& out, const Layer<L>& grid, const Layer<L>& mask, int margin) {
  const Box box = bounding_box<L>(mask.shown);
  return box.height != 0 && part<L>(out, grid,
                                    {box.top - margin, box.left - margin, box.height + 2 * margin,
                                     box.width + 2 * margin});
}

template <class L>
ARCBATT_APART bool pad_to(Layer<L>& out, const Layer<L>& layer, Point shape, Point side) {
  const auto start = [](int way, int spare) { return way < 0 ? 0 : way > 0 ? spare : spare / 2; };
  return part<L>(out, layer,
                 {start(side.i, layer.height - shape.i), start(side.j, layer.width - shape.j),
                  shape.i, shape.j});
}

template <class L>
ARCBATT_INLINE bool trim(Layer<L>& out, const Layer<L>& grid) {
  return part<L>(out, grid, {1, 1, grid.height - 2, grid.width - 2});
}
template <class L>
ARCBATT_INLINE bool tophalf(Layer<L>& out, const Layer<L>& grid) {
  return part<L>(out, grid, {0, 0, grid.height / 2, grid.width});
}
template <class L>
ARCBATT_INLINE bool bottomhalf(Layer<L>& out, const Layer<L>& grid) {
  return part<L>(out, grid, {(grid.height + 1) / 2, 0, grid.height / 2, grid.width});
}
template <class L>
ARCBATT_INLINE bool lefthalf(Layer<L>& out, const Layer<L>& grid) {
  return part<L>(out, grid, {0, 0, grid.height, grid.width / 2});
}
template <class L>
ARCBATT_INLINE bool righthalf(Layer<L>& out, const Layer<L>& grid) {
  return part<L>(out, grid, {0, (grid.width + 1) / 2, grid.height, grid.width / 2});
}

template <class L>
ARCBATT_APART bool hconcat(Layer<L>& out, const Layer<L>& a, const Layer<L>& b) {
  return a.height == b.height && part<L>(out, a, {0, 0, a.height, a.width + b.width}) &&
         draw_placed<L>(out, b, {{0, a.width}});
}

template <class L>
ARCBATT_APART bool vconcat(Layer<L>& out, const Layer<L>& a, const Layer<L>& b) {
  return a.width == b.width && part<L>(out, a, {0, 0, a.height + b.height, a.width}) &&
         draw_placed<L>(out, b, {{a.height, 0}});
}

/// The lines of a layer that make up another, in their new order.
struct Lines {
  int count;
  std::uint8_t sources[kSide];
};

template <class Source>
ARCBATT_INLINE Lines lines_from(int count, Source source) {
  Lines lines;
  lines.count = count;
  for (int n = 0; n < least(count, kSide); ++n)
    lines.sources[n] = static_cast<std::uint8_t>(source(n));
  return lines;
}

ARCBATT_INLINE Lines lines_in(std::uint32_t set) {
  Lines lines;
  for (lines.count = 0; set != 0; set &= set - 1) {
    lines.sources[lines.count++] = static_cast<std::uint8_t>(lowest_bit(set));
  }
  return lines;
}

template <class L>
ARCBATT_APART bool resample(Layer<L>& out, const Layer<L>& layer, const Lines& rows,
                            const Lines& columns) {
  if (!blank<L>(out, rows.count, columns.count)) return false;
  // Columns that move equally far move together.
  std::uint32_t groups[kSide];
  int moves[kSide];
  int count = 0;
  for (int j = 0; j < columns.count; ++j) {
    const int move = j - columns.sources[j];
    if (count == 0 || moves[count - 1] != move) {
      moves[count] = move;
      groups[count++] = 0;
    }
    groups[count - 1] |= 1U << j;
  }
  const Rows<L> index = L::tabulate(rows.count, [&](int i) { return rows.sources[i]; });
  const Rows<L> all = out.all();
  return map<L>(out, layer, [&](const Rows<L>& cells) {
    Rows<L> moved = L::zero();
    if (!L::any(cells)) return moved;
    for (int n = 0; n < count; ++n)
      moved |= L::shift_columns(cells, moves[n]) & L::splat(groups[n]);
    return L::gather(moved, index) & all;
  });
}

/// `source(n, from, to)` names the line that becomes line `n`, when `from` lines become `to`.
template <class L, class Source>
ARCBATT_INLINE bool resample(Layer<L>& out, const Layer<L>& layer, Point shape, Source source) {
  return blank<L>(out, shape.i, shape.j) &&
         resample<L>(out, layer,
                     lines_from(shape.i, [&](int n) { return source(n, layer.height, shape.i); }),
                     lines_from(shape.j, [&](int n) { return source(n, layer.width, shape.j); }));
}

template <class L>
ARCBATT_APART bool tile_to(Layer<L>& out, const Layer<L>& layer, Point shape) {
  return resample<L>(out, layer, shape,
                     [](int n, int from, int) { return n < from ? n : n % from; });
}

template <class L>
ARCBATT_APART bool mirror_to(Layer<L>& out, const Layer<L>& layer, Point shape) {
  return resample<L>(out, layer, shape, [](int n, int from, int) {
    return n < from ? n : least(n % (2 * from), 2 * from - 1 - n % (2 * from));
  });
}

template <class L>
ARCBATT_APART bool stretch_to(Layer<L>& out, const Layer<L>& layer, Point shape) {
  return resample<L>(out, layer, shape,
                     [](int n, int from, int to) { return (2 * n + 1) * from / (2 * to); });
}

template <class L>
ARCBATT_APART bool upscale(Layer<L>& out, const Layer<L>& grid, int factor) {
  return stretch_to<L>(out, grid, {grid.height * factor, grid.width * factor});
}

template <class L>
ARCBATT_APART bool downscale(Layer<L>& out, const Layer<L>& grid, int factor) {
  if (factor < 1) return false;
  const Point shape{(grid.height + factor - 1) / factor, (grid.width + factor - 1) / factor};
  return resample<L>(out, grid, shape, [&](int n, int, int) { return n * factor; });
}

template <class L>
ARCBATT_APART bool scale_each(Layer<L>& out, Workspace& workspace, const Layer<L>& layer,
                              ops::Reading reading, int factor, Point side) {
  if (factor == 0) return false;
  const auto length = [=](int old) {
    return factor > 0 ? old * factor : (old - factor - 1) / -factor;
  };
  const auto start = [](int way, int spare) { return way < 0 ? 0 : way > 0 ? spare : spare / 2; };
  const auto lines = [=](int count, int old_start, int new_start) {
    return lines_from(count, [=](int n) {
      const int step = most(n - new_start, 0);
      return least(old_start + (factor > 0 ? step / factor : step * -factor), count - 1);
    });
  };
  return redraw_objects<L>(
      out, workspace, layer, reading, [&](const Layer<L>& object, const Box& old) {
        Box box{0, 0, length(old.height), length(old.width)};
        box.top = old.top + start(side.i, old.height - box.height);
        box.left = old.left + start(side.j, old.width - box.width);
        Layer<L> scaled;
        if (!resample<L>(scaled, object, lines(layer.height, old.top, box.top),
                         lines(layer.width, old.left, box.left))) {
          return false;
        }
        const Rows<L> inside = rectangle<L>(box);
        draw<L>(out, scaled, [&](const Rows<L>& rows) { return rows & inside; });
        workspace.work += 2 * layer.width;
        return true;
      });
}

template <class L>
ARCBATT_APART bool close_up(Layer<L>& out, const Layer<L>& layer) {
  return resample<L>(out, layer, lines_in(L::occupied_rows(layer.shown)),
                     lines_in(L::or_rows(layer.shown)));
}

/// The places that differ from the one before them in that way. Clear counts as a colour.
template <class L>
ARCBATT_APART Rows<L> changes(const Layer<L>& layer, int way) {
  const Rows<L> all = layer.all();
  const Rows<L> clear = layer.clear();
  return all & step<L>(all, way) & ~alike<L>(layer, way ^ 1) & ~(clear & step<L>(clear, way));
}

template <class L>
ARCBATT_APART bool compress(Layer<L>& out, const Layer<L>& grid) {
  return resample<L>(out, grid, lines_in(L::occupied_rows(changes<L>(grid, kEast))),
                     lines_in(L::or_rows(changes<L>(grid, kSouth))));
}

/// The rows, or the columns, between a grid's ruled lines.
struct Bands {
  std::uint32_t lines;

  ARCBATT_INLINE std::uint32_t starts() const { return lines & ~(lines << 1); }
  ARCBATT_INLINE bool are_even() const {
    const std::uint32_t ends = lines & ~(lines >> 1);
    return lines == 0 || std::uint64_t{starts()} << (lowest_bit(ends) - lowest_bit(lines)) == ends;
  }
};

ARCBATT_INLINE int common_divisor(int a, int b) {
  while (b != 0) {
    const int rest = a % b;
    a = b;
    b = rest;
  }
  return a;
}

template <class L>
ARCBATT_APART bool coarse(Layer<L>& out, const Layer<L>& grid) {
  const Census census = census_of<L>(grid, grid.shown);
  Bands rows{0};
  Bands columns{0};
  int best = 0;
  for (Colors left = census.colors; left != 0; left &= left - 1) {
    const int count = census.counts[lowest_bit(left)];
    const Rows<L> others = grid.all() ^ cells_of<L>(grid, lowest_bit(left));
    const Bands i{L::occupied_rows(others)};
    const Bands j{L::or_rows(others)};
    const int panels = bit_count(i.starts()) * bit_count(j.starts());
    if (count < least(grid.height, grid.width) / 2 + 1 || panels < 2) continue;
    const int inside = bit_count(i.lines) * bit_count(j.lines);
    const bool is_ruling = (grid.height * grid.width - inside) * 5 >= count * 4;
    const int merit =
        int{i.are_even() && j.are_even()} << 23 | int{is_ruling} << 22 | panels << 11 | inside;
    if (merit <= best) continue;
    best = merit;
    rows = i;
    columns = j;
  }
  const Rows<L> down = changes<L>(grid, kSouth);
  const Rows<L> across = changes<L>(grid, kEast);
  const Rows<L> flaws = (down & product<L>(rows.lines ^ rows.starts(), columns.lines)) |
                        (across & product<L>(rows.lines, columns.lines ^ columns.starts()));
  if (bit_count(rows.starts()) * bit_count(columns.starts()) >= 4 && !L::any(flaws)) {
    return resample<L>(out, grid, lines_in(rows.starts()), lines_in(columns.starts()));
  }
  const std::uint32_t i = L::occupied_rows(down) | 1;
  const std::uint32_t j = L::or_rows(across) | 1;
  int scale = common_divisor(grid.height, grid.width);
  for (std::uint32_t left = i | j; left != 0 && scale > 1; left &= left - 1) {
    scale = common_divisor(scale, lowest_bit(left));
  }
  return scale > 1 ? downscale<L>(out, grid, scale)
                   : resample<L>(out, grid, lines_in(i), lines_in(j));
}

template <class L>
ARCBATT_INLINE bool pair(Layer<L>& out, int i, int j) {
  blank<L>(out, i, j);
  return true;
}
template <class L>
ARCBATT_INLINE bool shape(Layer<L>& out, const Layer<L>& grid) {
  return pair<L>(out, grid.height, grid.width);
}
template <class L>
ARCBATT_INLINE bool add(Layer<L>& out, Point a, Point b) {
  return pair<L>(out, a.i + b.i, a.j + b.j);
}
template <class L>
ARCBATT_INLINE bool subtract(Layer<L>& out, Point a, Point b) {
  return pair<L>(out, a.i - b.i, a.j - b.j);
}
template <class L>
ARCBATT_INLINE bool multiply(Layer<L>& out, Point a, Point b) {
  return pair<L>(out, a.i * b.i, a.j * b.j);
}
template <class L>
ARCBATT_INLINE bool divide(Layer<L>& out, Point a, Point b) {
  return a.i >= 0 && a.j >= 0 && b.i > 0 && b.j > 0 && pair<L>(out, a.i / b.i, a.j / b.j);
}

}  // namespace arcbatt::kernels::board
