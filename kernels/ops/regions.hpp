#pragma once

// The insides, edges and surroundings of what a layer holds.

#include "kernels/ops/gauges.hpp"

// clang-format off
#define ARCBATT_REGION_OPERATIONS(X) \
  X(interior) X(rim) X(lone_cells) X(bends) X(nooks) X(blocks) X(largest_blocks) X(flood) \
  X(soak) X(enclosed) X(territories) X(objects_at) X(smooth)
// clang-format on

namespace arcbatt::kernels::board {

template <class L>
ARCBATT_APART Rows<L> amid(const Layer<L>& layer, ops::Ways ways) {
  Rows<L> cells = layer.shown;
  for_each_way(set_of(ways), [&](int way) { cells &= alike<L>(layer, way); });
  return cells;
}

template <class L>
ARCBATT_APART bool interior(Layer<L>& out, const Layer<L>& layer, ops::Ways ways) {
  return keep<L>(out, layer, amid<L>(layer, ways));
}

template <class L>
ARCBATT_APART bool rim(Layer<L>& out, const Layer<L>& layer, ops::Ways ways) {
  return keep<L>(out, layer, ~amid<L>(layer, ways));
}

template <class L>
ARCBATT_APART bool lone_cells(Layer<L>& out, const Layer<L>& layer, ops::Ways ways) {
  Rows<L> cells = layer.shown;
  for_each_way(set_of(ways), [&](int way) { cells &= ~alike<L>(layer, way); });
  return keep<L>(out, layer, cells);
}

template <class L>
ARCBATT_APART bool bends(Layer<L>& out, const Layer<L>& layer) {
  const Rows<L> below = alike<L>(layer, kSouth);
  const Rows<L> right = alike<L>(layer, kEast);
  return keep<L>(out, layer, (below ^ L::down(below)) & (right ^ right << 1));
}

template <class L>
ARCBATT_APART bool nooks(Layer<L>& out, const Layer<L>& layer) {
  blank_like<L>(out, layer);
  const Rows<L> clear = layer.clear();
  for_each_way_in_reading_order(kAllWays ^ kStraightWays, [&](int way) {
    const Point by = step_of(way);
    const Rows<L> corners =
        alike<L>(layer, by.i > 0 ? kSouth : kNorth) & alike<L>(layer, by.j > 0 ? kEast : kWest);
    draw<L>(out, layer, [&](const Rows<L>& rows) { return step<L>(rows & corners, way) & clear; });
  });
  return true;
}

/// The blocks of this shape whose upper left corners are `corners`.
template <class L>
ARCBATT_APART Rows<L> blocks_from(Rows<L> corners, int height, int width) {
  for (int n = 1; n < height; ++n) corners |= L::down(corners);
  for (int n = 1; n < width; ++n) corners |= corners << 1;
  return corners;
}

template <class L>
ARCBATT_APART bool blocks(Layer<L>& out, const Layer<L>& layer, Point shape) {
  if (shape.i < 1 || shape.j < 1) return false;
  const Rows<L> below = alike<L>(layer, kSouth);
  const Rows<L> right = alike<L>(layer, kEast);
  Rows<L> corners = layer.shown;
  for (int n = 1; n < shape.i; ++n) corners = below & L::up(corners);
  const Rows<L> columns = corners & right;
  for (int n = 1; n < shape.j; ++n) corners = columns & corners >> 1;
  return keep<L>(out, layer, blocks_from<L>(corners, shape.i, shape.j));
}

template <class L>
ARCBATT_APART bool largest_blocks(Layer<L>& out, Workspace& workspace, const Layer<L>& layer) {
  const Rows<L> below = alike<L>(layer, kSouth);
  const Rows<L> right = alike<L>(layer, kEast);
  Rows<L> largest = L::zero();
  int area = 4;
  Rows<L> columns = below;
  for (int height = 2; L::any(columns); ++height, columns = below & L::up(columns)) {
    Rows<L> corners = columns;
    int width = 1;
    for (Rows<L> wider; L::any(wider = columns & right & corners >> 1); ++width) corners = wider;
    workspace.work += width;
    if (width < 2 || height * width < area) continue;
    if (height * width > area) largest = L::zero();
    area = height * width;
    largest |= blocks_from<L>(corners, height, width);
  }
  return keep<L>(out, layer, largest);
}

/// Spreads `count` fronts over `open`, a step at a time, and draws what each claims. A cell that
/// several reach at once goes to the first, or with `clears_ties` to none.
template <class L>
ARCBATT_APART void spread(Layer<L>& out, Workspace& workspace, const int* colors, int count,
                          WaySet ways, Rows<L> open, bool clears_ties) {
  Mask* const fronts = workspace.memory->fronts;
  Mask* const claims = workspace.memory->claims;
  for (int n = 0; n < count; ++n) L::store(claims[n], L::zero());
  Rows<L> ties = L::zero();
  for (std::uint64_t moving = (std::uint64_t{1} << count) - 1; moving != 0;) {
    Rows<L> taken = L::zero();
    for (int n = 0; n < count; ++n) {
      if ((moving >> n & 1) == 0) continue;
      Rows<L> front = neighbors<L>(L::load(fronts[n]), ways) & open;
      if (!clears_ties) front &= ~taken;
      ties |= front & taken;
      taken |= front;
      L::store(fronts[n], front);
      L::store(claims[n], L::load(claims[n]) | front);
      if (!L::any(front)) moving ^= std::uint64_t{1} << n;
      workspace.work += 2;
    }
    open ^= taken;
  }
  for (int n = 0; n < count; ++n) draw<L>(out, L::load(claims[n]) & ~ties, colors[n]);
}

template <class L>
ARCBATT_APART bool spread_over(Layer<L>& out, Workspace& workspace, const Layer<L>& layer,
                               ops::Ways ways, const Rows<L>& medium) {
  const Rows<L> open = medium & layer.clear();
  int colors[kMostRuns];
  int count = 0;
  const Rows<L> shore = layer.shown & neighbors<L>(open, opposites(set_of(ways)));
  const bool has_room =
      for_each_run<L>(workspace, layer, shore, [&](const Rows<L>& run, int color) {
        L::store(workspace.memory->fronts[count], run);
        colors[count++] = color;
      });
  if (!has_room) return false;
  keep<L>(out, layer, layer.shown);
  spread<L>(out, workspace, colors, count, set_of(ways), open, false);
  return true;
}

template <class L>
ARCBATT_APART bool flood(Layer<L>& out, Workspace& workspace, const Layer<L>& layer, ops::Ways ways,
                         const Layer<L>& walls) {
  return layer.has_shape_of(walls) && spread_over<L>(out, workspace, layer, ways, ~walls.shown);
}

template <class L>
ARCBATT_APART bool soak(Layer<L>& out, Workspace& workspace, const Layer<L>& layer, ops::Ways ways,
                        const Layer<L>& medium) {
  return layer.has_shape_of(medium) && spread_over<L>(out, workspace, layer, ways, medium.shown);
}

template <class L>
ARCBATT_APART bool territories(Layer<L>& out, Workspace& workspace, const Layer<L>& layer,
                               ops::Ways ways) {
  int colors[kColors];
  int count = 0;
  for (Colors left = layer.colors; left != 0; left &= left - 1, ++count) {
    colors[count] = lowest_bit(left);
    L::store(workspace.memory->fronts[count], cells_of<L>(layer, colors[count]));
  }
  keep<L>(out, layer, layer.shown);
  spread<L>(out, workspace, colors, count, set_of(ways), layer.clear(), true);
  return true;
}

/// The places that `cells` cut off from the outside.
template <class L>
ARCBATT_APART Rows<L> holes_in(const Rows<L>& cells) {
  const Box box = bounding_box<L>(cells);
  if (box.height < 3 || box.width < 3) return L::zero();
  const Rows<L> gaps = rectangle<L>(box) ^ cells;
  const Rows<L> inner = rectangle<L>({box.top + 1, box.left + 1, box.height - 2, box.width - 2});
  return gaps ^ kernels::flood<L, false>(gaps & ~inner, link_cells<L>(gaps, false));
}

template <class L>
ARCBATT_APART bool enclosed(Layer<L>& out, const Layer<L>& layer) {
  const Rows<L> holes = holes_in<L>(layer.shown);
  blank_like<L>(out, layer);
  return map<L>(out, layer,
                [&](const Rows<L>& rows) { return fill_runs<L>(rows, holes >> 1) & holes; });
}

template <class L>
ARCBATT_APART bool objects_at(Layer<L>& out, Workspace& workspace, const Layer<L>& layer,
                              ops::Reading reading, const Layer<L>& mask) {
  if (!layer.has_shape_of(mask)) return false;
  const Objects* const objects = objects_of<L>(workspace, layer, reading);
  if (objects == nullptr) return false;
  Rows<L> chosen = L::zero();
  for (int n = 0; n < objects->count; ++n) {
    const Rows<L> cells = L::load(objects->cells[n]);
    if (L::any(cells & mask.shown)) chosen |= cells;
  }
  return keep<L>(out, layer, chosen);
}

/// The neighbours vote in turn, and the first colour to get the most votes wins.
template <class L>
ARCBATT_APART bool smooth(Layer<L>& out, const Layer<L>& layer, ops::Ways ways) {
  const Rows<L> all = layer.all();
  // Clear is the sixteenth colour here.
  Planes<L> voters[kWays + 1];
  Rows<L> present[kWays + 1];
  for (int p = 0; p < kPlanes; ++p) voters[0].plane[p] = plane_of<L>(layer, p) | layer.clear();
  present[0] = all;
  Planes<L> best = voters[0];
  Planes<L> best_votes = keep_only<L>(solid<L>(1), all);
  Planes<L> own_votes = best_votes;
  int count = 1;
  for_each_way(set_of(ways), [&](int way) {
    Planes<L>& voter = voters[count];
    for (int p = 0; p < kPlanes; ++p) voter.plane[p] = step<L>(voters[0].plane[p], way ^ 1);
    const Rows<L> here = present[count] = step<L>(all, way ^ 1) & all;
    Planes<L> votes = keep_only<L>(solid<L>(1), here);
    for (int n = 0; n < count; ++n) {
      const Rows<L> agrees = here & present[n] & ~differing_cells<L>(voter, voters[n]);
      increment<L>(votes, agrees);
      if (n == 0) increment<L>(own_votes, agrees);
    }
    const Rows<L> leads = higher<L>(votes, best_votes);
    best = kernels::overlay<L>(best, voter, leads);
    best_votes = kernels::overlay<L>(best_votes, votes, leads);
    ++count;
  });
  best = kernels::overlay<L>(voters[0], best, higher<L>(best_votes, own_votes));
  blank_like<L>(out, layer);
  out.shown = all ^ cells_of_color<L>(best, all, kClear);
  out.planes = keep_only<L>(best, out.shown);
  out.colors = layer.colors;
  return true;
}

}  // namespace arcbatt::kernels::board
