#pragma once

// Objects and layers recoloured, turned and copied.

#include "kernels/board/orient.hpp"
#include "kernels/ops/workspace.hpp"

// clang-format off
#define ARCBATT_COPY_OPERATIONS(X) \
  X(major_colours) X(minor_colours) X(odd_cells) X(other_colours) X(turn_each) X(turn_about) \
  X(kaleidoscope) X(fold_out) X(hop) X(nudge) X(roll_cells) X(settle) X(print_on) X(hmirror) \
  X(vmirror) X(dmirror) X(cmirror) X(rot90) X(rot180) X(rot270)
// clang-format on

namespace arcbatt::kernels::board {

/// Calls `recolor(cells, major, minor)` for each object, with its commonest and rarest colours.
template <class L, class Recolor>
ARCBATT_INLINE bool recolor_objects(Workspace& workspace, const Layer<L>& layer,
                                    ops::Reading reading, Recolor recolor) {
  const Objects* const objects = objects_of<L>(workspace, layer, reading);
  for (int n = 0; objects != nullptr && n < objects->count; ++n) {
    const Rows<L> cells = L::load(objects->cells[n]);
    const int major = objects->list[n].color;
    recolor(cells, major, census_of<L>(layer, cells & ~cells_of<L>(layer, major)).rarest());
    workspace.work += 6;
  }
  return objects != nullptr;
}

template <class L>
ARCBATT_APART bool major_colours(Layer<L>& out, Workspace& workspace, const Layer<L>& layer,
                                 ops::Reading reading) {
  blank_like<L>(out, layer);
  return recolor_objects<L>(workspace, layer, reading, [&](const Rows<L>& cells, int major, int) {
    draw<L>(out, cells, major);
  });
}

template <class L>
ARCBATT_APART bool minor_colours(Layer<L>& out, Workspace& workspace, const Layer<L>& layer,
                                 ops::Reading reading) {
  blank_like<L>(out, layer);
  return recolor_objects<L>(workspace, layer, reading, [&](const Rows<L>& cells, int, int minor) {
    draw<L>(out, cells, minor);
  });
}

template <class L>
ARCBATT_APART bool odd_cells(Layer<L>& out, Workspace& workspace, const Layer<L>& layer,
                             ops::Reading reading) {
  Rows<L> odd = L::zero();
  return recolor_objects<L>(workspace, layer, reading,
                            [&](const Rows<L>& cells, int major, int) {
                              odd |= cells & ~cells_of<L>(layer, major);
                            }) &&
         keep<L>(out, layer, odd);
}

template <class L>
ARCBATT_APART bool other_colours(Layer<L>& out, Workspace& workspace, const Layer<L>& layer,
                                 ops::Reading reading) {
  keep<L>(out, layer, layer.shown);
  return recolor_objects<L>(workspace, layer, reading,
                            [&](const Rows<L>& cells, int major, int minor) {
                              if (minor == kClear) return;
                              draw<L>(out, cells & cells_of<L>(layer, major), minor);
                              draw<L>(out, cells & cells_of<L>(layer, minor), major);
                            });
}

/// Where cell (i, j) goes: to (j, i) if it `transposes`, and then to `by` plus or minus that.
struct Placement {
  Point by;
  bool flips_rows = false;
  bool flips_columns = false;
  bool transposes = false;
};

/// Only whole lanes can transpose, so on others that is false.
template <class L>
ARCBATT_APART bool draw_placed(Layer<L>& out, const Layer<L>& layer, Placement place) {
  if (place.transposes && L::kRowCount < kSide) return false;
  const Rows<L> all = out.all();
  const int di = place.by.i - (place.flips_rows ? L::kRowCount - 1 : 0);
  const int dj = place.by.j - (place.flips_columns ? kSide - 1 : 0);
  draw<L>(out, layer, [&](Rows<L> rows) {
    if constexpr (L::kRowCount == kSide) {
      if (place.transposes) rows = L::transpose(rows);
    }
    if (place.flips_rows) rows = L::reverse_rows(rows);
    if (place.flips_columns) rows = L::reverse_bits(rows);
    return shift<L>(rows, di, dj) & all;
  });
  return true;
}

constexpr int kNoTurn = 7;

/// A turn about (0, 0), numbered as an `Orientation` or `kNoTurn`.
ARCBATT_INLINE Placement placement_of(int turn) {
  if ((turn & 7) == kNoTurn) return {};
  const auto how = static_cast<Orientation>(turn & 7);
  // An orientation flips first, and a placement last.
  if (transposes(how)) return {{}, flips_columns(how), flips_rows(how), true};
  return {{}, flips_rows(how), flips_columns(how), false};
}

/// Draws `layer` turned about the centre of `box`, unless it would land between cells.
template <class L>
ARCBATT_INLINE bool draw_turned(Layer<L>& out, const Layer<L>& layer, int turn, const Box& box) {
  Placement place = placement_of(turn);
  const Point centre{2 * box.top + box.height - 1, 2 * box.left + box.width - 1};
  if (box.height == 0 || (place.transposes && (centre.i + centre.j) % 2 != 0)) return true;
  const int skew = place.transposes ? (centre.i - centre.j) / 2 : 0;
  place.by = {place.flips_rows ? centre.i - skew : skew,
              place.flips_columns ? centre.j + skew : -skew};
  return draw_placed<L>(out, layer, place);
}

/// Calls `visit(object, box)` on a blank `out`, while that returns true.
template <class L, class Visit>
ARCBATT_INLINE bool redraw_objects(Layer<L>& out, Workspace& workspace, const Layer<L>& layer,
                                   ops::Reading reading, Visit visit) {
  blank_like<L>(out, layer);
  const Objects* const objects = objects_of<L>(workspace, layer, reading);
  for (int n = 0; objects != nullptr && n < objects->count; ++n) {
    Layer<L> object;
    cut_out<L>(object, layer, reading, *objects, n);
    if (!visit(object, objects->list[n].box)) return false;
  }
  return objects != nullptr;
}

template <class L>
ARCBATT_APART bool turn_each(Layer<L>& out, Workspace& workspace, const Layer<L>& layer,
                             ops::Reading reading, int turn) {
  if (placement_of(turn).transposes && L::kRowCount < kSide) return false;
  return redraw_objects<L>(out, workspace, layer, reading,
                           [&](const Layer<L>& object, const Box& box) {
                             workspace.work += placement_of(turn).transposes ? 16 : 5;
                             return draw_turned<L>(out, object, turn, box);
                           });
}

template <class L>
ARCBATT_APART bool turn_about(Layer<L>& out, const Layer<L>& layer, int turn,
                              const Layer<L>& pivot) {
  blank_like<L>(out, layer);
  return draw_turned<L>(out, layer, turn, bounding_box<L>(pivot.shown));
}

template <class L>
ARCBATT_APART bool kaleidoscope(Layer<L>& out, const Layer<L>& layer, const Layer<L>& pivot) {
  blank_like<L>(out, layer);
  const Box box = bounding_box<L>(pivot.shown);
  return draw_turned<L>(out, layer, int(Orientation::kRot180), box) &&
         draw_turned<L>(out, layer, int(Orientation::kHmirror), box) &&
         draw_turned<L>(out, layer, int(Orientation::kVmirror), box) &&
         draw_turned<L>(out, layer, kNoTurn, box);
}

template <class L>
ARCBATT_APART bool fold_out(Layer<L>& out, Workspace& workspace, const Layer<L>& layer,
                            ops::Reading reading, ops::Ways ways) {
  const auto sum = [](int way, int start, int size) {
    return way == 0 ? 0 : 2 * (way < 0 ? start : start + size) - 1;
  };
  return redraw_objects<L>(
      out, workspace, layer, reading, [&](const Layer<L>& object, const Box& box) {
        for_each_way(set_of(ways), [&](int way) {
          const Point by = step_of(way);
          const Point sums{sum(by.i, box.top, box.height), sum(by.j, box.left, box.width)};
          draw_placed<L>(out, object, {sums, by.i != 0, by.j != 0});
          workspace.work += 5;
        });
        return true;
      });
}

template <class L>
ARCBATT_APART bool hop(Layer<L>& out, Workspace& workspace, const Layer<L>& layer,
                       ops::Reading reading, ops::Ways ways, int times) {
  const Rows<L> all = layer.all();
  return redraw_objects<L>(
      out, workspace, layer, reading, [&](const Layer<L>& object, const Box& box) {
        // No two copies of one object overlap, so they are gathered and drawn at once.
        draw<L>(out, object, [&](const Rows<L>& rows) {
          Rows<L> copies = L::zero();
          for_each_way(set_of(ways), [&](int way) {
            const Point by = step_of(way);
            Rows<L> copy = rows;
            for (int n = 0; n < times && L::any(copy); ++n, workspace.work += 2) {
              copy = shift<L>(copy, by.i * box.height, by.j * box.width) & all;
              copies |= copy;
            }
          });
          return copies;
        });
        return true;
      });
}

template <class L>
ARCBATT_APART bool nudge(Layer<L>& out, const Layer<L>& layer, Point offset) {
  return blank_like<L>(out, layer) && draw_placed<L>(out, layer, {offset});
}

template <class L>
ARCBATT_APART bool roll_cells(Layer<L>& out, const Layer<L>& layer, Point offset) {
  const int height = layer.height;
  const int width = layer.width;
  const Point by{(offset.i % height + height) % height, (offset.j % width + width) % width};
  blank_like<L>(out, layer);
  const Rows<L> all = layer.all();
  return map<L>(out, layer, [&](const Rows<L>& rows) {
    const Rows<L> rolled = L::shift_rows(rows, by.i) | L::shift_rows(rows, by.i - height);
    return (L::shift_columns(rolled, by.j) | L::shift_columns(rolled, by.j - width)) & all;
  });
}

template <class L>
ARCBATT_APART bool settle(Layer<L>& out, Workspace& workspace, const Layer<L>& layer,
                          ops::Ways ways, const Layer<L>& walls) {
  if (!layer.has_shape_of(walls)) return false;
  const int way = lowest_bit(set_of(ways));
  const Rows<L> room = layer.all() & ~(walls.shown & ~layer.shown);
  keep<L>(out, layer, layer.shown);
  for (Rows<L> falling; L::any(falling = out.shown & step<L>(room & ~out.shown, way ^ 1));) {
    map<L>(out, out,
           [&](const Rows<L>& rows) { return (rows & ~falling) | step<L>(rows & falling, way); });
    workspace.work += layer.is_mixed() ? 5 : 2;
  }
  return true;
}

template <class L>
ARCBATT_APART bool print_on(Layer<L>& out, Workspace& workspace, const Layer<L>& layer,
                            ops::Reading reading, const Layer<L>& figure) {
  blank_like<L>(out, layer);
  const Box own = bounding_box<L>(figure.shown);
  if (own.height == 0) return true;
  const Objects* const marks = objects_of<L>(workspace, layer, reading);
  if (marks == nullptr || marks->count * L::count(figure.shown) > 4 * layer.height * layer.width) {
    return false;
  }
  for (int n = 0; n < marks->count; ++n, workspace.work += figure.is_mixed() ? 12 : 3) {
    const Box& box = marks->list[n].box;
    draw_placed<L>(out, figure,
                   {{box.top - own.top + (box.height - own.height) / 2,
                     box.left - own.left + (box.width - own.width) / 2}});
  }
  return true;
}

template <class L>
ARCBATT_APART bool turn_grid(Layer<L>& out, const Layer<L>& grid, Orientation how) {
  Placement place = placement_of(int(how));
  const Point shape =
      place.transposes ? Point{grid.width, grid.height} : Point{grid.height, grid.width};
  place.by = {place.flips_rows ? shape.i - 1 : 0, place.flips_columns ? shape.j - 1 : 0};
  return blank<L>(out, shape.i, shape.j) && draw_placed<L>(out, grid, place);
}

#define ARCBATT_TURN(name, how)                                   \
  template <class L>                                              \
  ARCBATT_INLINE bool name(Layer<L>& out, const Layer<L>& grid) { \
    return turn_grid<L>(out, grid, Orientation::how);             \
  }
ARCBATT_TURN(hmirror, kHmirror)
ARCBATT_TURN(vmirror, kVmirror)
ARCBATT_TURN(dmirror, kDmirror)
ARCBATT_TURN(cmirror, kCmirror)
ARCBATT_TURN(rot90, kRot90)
ARCBATT_TURN(rot180, kRot180)
ARCBATT_TURN(rot270, kRot270)
#undef ARCBATT_TURN

}  // namespace arcbatt::kernels::board
