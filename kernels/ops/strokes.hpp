#pragma once

// Straight lines from and between the cells of a layer.

#include "kernels/ops/workspace.hpp"

// clang-format off
#define ARCBATT_STROKE_OPERATIONS(X) \
  X(rays) X(dotted_rays) X(rays_until) X(rays_to) X(ray_hits) X(rays_away) X(corner_rays) \
  X(join_like) X(join_any) X(halo) X(extend_lines) X(full_lines)
// clang-format on

namespace arcbatt::kernels::board {

/// The cells that rays from `cells` cover, up to and with the first that is not `open`.
template <class L>
ARCBATT_INLINE Rows<L> ray(const Rows<L>& cells, const Rows<L>& open, int way, int period = 1) {
  return leap<L>(slide<L>(cells, open, way, period), way, period);
}

/// Draws `covered[way]`, each cell in the colour of the layer's nearest cell behind it. Where ways
/// cross the nearer cell shows, and of equally near ones the first.
template <class L>
ARCBATT_APART bool draw_rays(Layer<L>& out, Workspace& workspace, const Layer<L>& layer,
                             WaySet ways, int period, Rows<L>* covered) {
  blank_like<L>(out, layer);
  Rows<L> crossed = L::zero();
  for_each_way(ways, [&](int way) {
    crossed |= out.shown & covered[way];
    out.shown |= covered[way];
  });
  out.colors = layer.colors;
  workspace.work += 5 * bit_count(ways);
  if (!layer.is_mixed()) return true;
  Rows<L> decided = L::zero();
  for (int steps = period; L::any(crossed ^ decided); steps += period) {
    for_each_way_in_reading_order(ways, [&](int way) {
      const Rows<L> reached = leap<L>(layer.shown, way, steps) & covered[way] & crossed;
      // A cell that this way has won stays its own when farther sources reach it.
      const Rows<L> won = reached & ~decided;
      decided |= won;
      if (L::any(won)) for_each_way(ways ^ 1U << way, [&](int other) { covered[other] &= ~won; });
    });
    workspace.work += 2 * bit_count(ways);
  }
  const Rows<L> clear = layer.clear();
  for (int p = 0; p < kPlanes; ++p) {
    out.planes.plane[p] = L::zero();
    if (!L::any(layer.planes.plane[p])) continue;
    for_each_way(ways, [&](int way) {
      out.planes.plane[p] |= ray<L>(layer.planes.plane[p], clear, way, period) & covered[way];
    });
    workspace.work += 4 * bit_count(ways);
  }
  return true;
}

/// `draw_rays`, with the cells that `cover(way)` gives.
template <class L, class Cover>
ARCBATT_INLINE bool cast(Layer<L>& out, Workspace& workspace, const Layer<L>& layer, ops::Ways ways,
                         int period, Cover cover) {
  Rows<L> covered[kWays];
  for_each_way(set_of(ways), [&](int way) { covered[way] = cover(way); });
  return draw_rays<L>(out, workspace, layer, set_of(ways), period, covered);
}

template <class L>
ARCBATT_APART bool dotted_rays(Layer<L>& out, Workspace& workspace, const Layer<L>& layer,
                               ops::Ways ways, int period) {
  const Rows<L> clear = layer.clear();
  return period > 0 && cast<L>(out, workspace, layer, ways, period, [&](int way) {
           return ray<L>(layer.shown, clear, way, period) & (clear | layer.shown);
         });
}

template <class L>
ARCBATT_APART bool rays(Layer<L>& out, Workspace& workspace, const Layer<L>& layer,
                        ops::Ways ways) {
  return dotted_rays<L>(out, workspace, layer, ways, 1);
}

template <class L>
ARCBATT_APART bool rays_until(Layer<L>& out, Workspace& workspace, const Layer<L>& layer,
                              ops::Ways ways, const Layer<L>& walls) {
  const Rows<L> open = layer.clear() & ~walls.shown;
  return layer.has_shape_of(walls) && cast<L>(out, workspace, layer, ways, 1, [&](int way) {
           return slide<L>(layer.shown, open, way) & open;
         });
}

/// The gaps of `open` that have a cell of the layer behind them and one of `ends` ahead.
template <class L>
ARCBATT_APART bool bridge(Layer<L>& out, Workspace& workspace, const Layer<L>& layer,
                          ops::Ways ways, const Rows<L>& open, const Rows<L>& ends) {
  return cast<L>(out, workspace, layer, ways, 1, [&](int way) {
    return slide<L>(layer.shown, open, way) & slide<L>(ends, open, way ^ 1) & open;
  });
}

template <class L>
ARCBATT_APART bool rays_to(Layer<L>& out, Workspace& workspace, const Layer<L>& layer,
                           ops::Ways ways, const Layer<L>& targets) {
  const Rows<L> clear = layer.clear();
  return layer.has_shape_of(targets) &&
         bridge<L>(out, workspace, layer, ways, clear & ~targets.shown, clear & targets.shown);
}

template <class L>
ARCBATT_APART bool join_any(Layer<L>& out, Workspace& workspace, const Layer<L>& layer,
                            ops::Ways ways) {
  return bridge<L>(out, workspace, layer, ways, layer.clear(), layer.shown);
}

/// Where lines of different colours are `crossed`, it moves their `starts` on until one arrives.
template <class L>
ARCBATT_APART void decide_crossings(Layer<L>& out, Workspace& workspace, const Layer<L>& layer,
                                    WaySet ways, const Rows<L>* starts, Rows<L> crossed) {
  Layer<L> fronts[kWays];
  for_each_way(ways, [&](int way) { keep<L>(fronts[way], layer, starts[way]); });
  while (L::any(crossed)) {
    for_each_way_in_reading_order(ways, [&](int way) {
      Layer<L>& front = fronts[way];
      map<L>(front, front, [&](const Rows<L>& rows) { return step<L>(rows, way); });
      front.shown &= differing_cells<L>(front.planes, layer.planes) | ~layer.shown;
      const Rows<L> won = front.shown & crossed;
      if (!L::any(won)) return;
      out.planes = kernels::overlay<L>(out.planes, front.planes, won);
      crossed ^= won;
    });
    workspace.work += 6 * bit_count(ways);
  }
}

template <class L>
ARCBATT_APART bool join_like(Layer<L>& out, Workspace& workspace, const Layer<L>& layer,
                             ops::Ways ways) {
  const WaySet set = set_of(ways);
  blank_like<L>(out, layer);
  Rows<L> starts[kWays];
  for_each_way(set, [&](int way) { starts[way] = L::zero(); });
  Rows<L> crossed = L::zero();
  for (Colors left = layer.colors; left != 0; left &= left - 1) {
    const Rows<L> own = cells_of<L>(layer, lowest_bit(left));
    const Rows<L> open = layer.all() ^ own;
    Rows<L> lines = L::zero();
    for_each_way(axes_of(ways), [&](int way) {
      const Rows<L> gaps = slide<L>(own, open, way) & slide<L>(own, open, way ^ 1) & open;
      lines |= gaps;
      starts[way] |= own & step<L>(gaps, way ^ 1);
      if ((set >> (way ^ 1) & 1) != 0) starts[way ^ 1] |= own & step<L>(gaps, way);
      workspace.work += 10;
    });
    crossed |= out.shown & lines;
    draw<L>(out, lines, lowest_bit(left));
  }
  if (L::any(crossed)) decide_crossings<L>(out, workspace, layer, set, starts, crossed);
  return true;
}

template <class L>
ARCBATT_APART bool ray_hits(Layer<L>& out, Workspace& workspace, const Layer<L>& layer,
                            ops::Ways ways, const Layer<L>& targets, int past) {
  if (!layer.has_shape_of(targets)) return false;
  blank_like<L>(out, layer);
  const Rows<L> open = layer.clear() & ~targets.shown;
  const Rows<L> ends = targets.shown & ~layer.shown;
  Rows<L> starts = L::zero();
  for_each_way(set_of(ways), [&](int way) { starts |= ray<L>(ends, open, way ^ 1); });
  return for_each_run<L>(
      workspace, layer, starts & layer.shown, [&](const Rows<L>& run, int color) {
        for_each_way(set_of(ways), [&](int way) {
          draw<L>(out, leap<L>(ray<L>(run, open, way) & ends, way, past) & layer.all(), color);
          workspace.work += 8;
        });
      });
}

/// Rays over everything to the edge, from `starts[way]`. The last start's colour shows.
template <class L>
ARCBATT_APART bool draw_to_edge(Layer<L>& out, Workspace& workspace, const Layer<L>& layer,
                                WaySet ways, const Rows<L>* starts) {
  blank_like<L>(out, layer);
  const Rows<L> all = layer.all();
  Rows<L> any_start = L::zero();
  for_each_way(ways, [&](int way) { any_start |= starts[way]; });
  return for_each_run<L>(workspace, layer, any_start, [&](const Rows<L>& run, int color) {
    Rows<L> lines = L::zero();
    for_each_way(ways, [&](int way) {
      const Rows<L> first = step<L>(run & starts[way], way) & all;
      if (!L::any(first)) return;
      lines |= slide<L>(first, all, way);
      workspace.work += 5;
    });
    draw<L>(out, lines, color);
  });
}

template <class L, class Start>
ARCBATT_INLINE bool shoot(Layer<L>& out, Workspace& workspace, const Layer<L>& layer,
                          ops::Ways ways, Start start) {
  Rows<L> starts[kWays];
  for_each_way(set_of(ways), [&](int way) { starts[way] = start(way) & layer.shown; });
  return draw_to_edge<L>(out, workspace, layer, set_of(ways), starts);
}

template <class L>
ARCBATT_APART bool rays_away(Layer<L>& out, Workspace& workspace, const Layer<L>& layer,
                             ops::Ways ways, const Layer<L>& others) {
  return layer.has_shape_of(others) && shoot<L>(out, workspace, layer, ways, [&](int way) {
           return step<L>(others.shown, way) & ~step<L>(others.shown, way ^ 1);
         });
}

template <class L>
ARCBATT_APART bool corner_rays(Layer<L>& out, Workspace& workspace, const Layer<L>& layer,
                               ops::Ways ways) {
  return shoot<L>(out, workspace, layer, ways, [&](int way) {
    const Point by = step_of(way);
    // The two sides of a straight way, or the two parts of a diagonal one.
    const int left = by.i == 0 ? kNorth : by.j > 0 ? kEast : kWest;
    const int right = way <= kEast ? left ^ 1 : by.i > 0 ? kSouth : kNorth;
    return ~(alike<L>(layer, way) | alike<L>(layer, left) | alike<L>(layer, right));
  });
}

template <class L>
ARCBATT_APART bool extend_lines(Layer<L>& out, Workspace& workspace, const Layer<L>& layer,
                                ops::Ways ways) {
  Rows<L> like[kWays];
  for_each_way(set_of(ways) <= kStraightWays ? kStraightWays : kAllWays,
               [&](int way) { like[way] = alike<L>(layer, way); });
  return shoot<L>(out, workspace, layer, ways, [&](int way) {
    Rows<L> ends = like[way ^ 1];
    for_each_way((way <= kEast ? kStraightWays : kAllWays) ^ 1U << (way ^ 1),
                 [&](int other) { ends &= ~like[other]; });
    return ends;
  });
}

template <class L>
ARCBATT_APART bool halo(Layer<L>& out, const Layer<L>& layer, ops::Ways ways) {
  blank_like<L>(out, layer);
  const Rows<L> all = layer.all();
  if (!layer.is_mixed()) {
    return map<L>(out, layer,
                  [&](const Rows<L>& rows) { return neighbors<L>(rows, set_of(ways)) & all; });
  }
  for_each_way_in_reading_order(set_of(ways), [&](int way) {
    draw<L>(out, layer, [&](const Rows<L>& rows) { return step<L>(rows, way) & all; });
  });
  return true;
}

template <class L>
ARCBATT_APART bool full_lines(Layer<L>& out, const Layer<L>& layer, ops::Ways ways) {
  const Rows<L> all = layer.all();
  Rows<L> lines = L::zero();
  for_each_way(axes_of(ways), [&](int way) {
    const Rows<L> breaks = layer.clear() | (all & step<L>(all, way ^ 1) & ~alike<L>(layer, way));
    lines |= ~(slide<L>(breaks, all, way) | slide<L>(breaks, all, way ^ 1));
  });
  return keep<L>(out, layer, lines);
}

}  // namespace arcbatt::kernels::board
