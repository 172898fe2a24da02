// Straight lines from and between the cells of a layer.

#include <vector>

#include "ops/table.hpp"
#include "ops/ways.hpp"

namespace arcbatt::ops {
namespace {

/// Draws a line from each cell in each direction. `length(start, stride, room)` says how long,
/// where `start` and `stride` count cells. Where lines cross, the one from the nearer cell shows.
template <class Length>
Grid cast(const Grid& layer, Ways ways, Length length, int period = 1) {
  Grid result = blank_like(layer);
  std::vector<std::uint8_t> nearest(layer.cells.size(), UINT8_MAX);
  for_each_cell(layer, [&](Offset place, Colour colour) {
    const int start = place.i * layer.width + place.j;
    for (const Offset step : steps_of(ways)) {
      const int stride = step.i * layer.width + step.j;
      const int count = length(start, stride, room_ahead(layer, place, step));
      for (int n = period; n <= count; n += period) {
        const int cell = start + n * stride;
        if (n >= nearest[cell]) continue;
        nearest[cell] = static_cast<std::uint8_t>(n);
        result.cells[cell] = colour;
      }
    }
  });
  return result;
}

/// How many clear cells lie ahead.
int gap(const Grid& layer, int start, int stride, int room) {
  int count = 0;
  while (count < room && layer.cells[start + (count + 1) * stride] == kClear) ++count;
  return count;
}

Grid rays(const Grid& layer, Ways ways) {
  return cast(layer, ways, [&](int start, int stride, int room) {
    return std::min(room, gap(layer, start, stride, room) + 1);
  });
}

Grid dotted_rays(const Grid& layer, Ways ways, int period) {
  if (period < 1) return {};
  return cast(
      layer, ways, [](int, int, int room) { return room; }, period);
}

Grid rays_until(const Grid& layer, Ways ways, const Grid& walls) {
  if (!same_shape(layer, walls)) return {};
  return cast(layer, ways, [&](int start, int stride, int room) {
    return gap(walls, start, stride, gap(layer, start, stride, room));
  });
}

Grid rays_to(const Grid& layer, Ways ways, const Grid& targets) {
  if (!same_shape(layer, targets)) return {};
  return cast(layer, ways, [&](int start, int stride, int room) {
    const int free = gap(layer, start, stride, room);
    const int count = gap(targets, start, stride, free);
    return count < free ? count : 0;
  });
}

Grid ray_hits(const Grid& layer, Ways ways, const Grid& targets, int past) {
  if (!same_shape(layer, targets)) return {};
  Grid result = blank_like(layer);
  for_each_cell(layer, [&](Offset place, Colour colour) {
    const int start = place.i * layer.width + place.j;
    for (const Offset step : steps_of(ways)) {
      const int stride = step.i * layer.width + step.j;
      const int free = gap(layer, start, stride, room_ahead(layer, place, step));
      const int count = gap(targets, start, stride, free);
      if (count < free) draw(result, place + step * (count + 1 + past), colour);
    }
  });
  return result;
}

Grid rays_away(const Grid& layer, Ways ways, const Grid& others) {
  if (!same_shape(layer, others)) return {};
  Grid result = blank_like(layer);
  for_each_cell(layer, [&](Offset place, Colour colour) {
    for (const Offset step : steps_of(ways)) {
      if (peek(others, place - step) == kClear || peek(others, place + step) != kClear) continue;
      for (Offset next = place + step; contains(layer, next); next = next + step) {
        at(result, next) = colour;
      }
    }
  });
  return result;
}

Grid corner_rays(const Grid& layer, Ways ways) {
  Grid result = blank_like(layer);
  for_each_cell(layer, [&](Offset place, Colour colour) {
    for (const Offset step : steps_of(ways)) {
      // Ahead, and the two places on either side of that.
      const Offset left = step.i == 0 ? Offset{1, 0} : Offset{0, step.j == 0 ? 1 : step.j};
      const Offset right = step.i == 0 || step.j == 0 ? -left : Offset{step.i, 0};
      const auto is_like = [&](Offset by) { return peek(layer, place + by) == colour; };
      if (is_like(step) || is_like(left) || is_like(right)) continue;
      for (Offset next = place + step; contains(layer, next); next = next + step) {
        at(result, next) = colour;
      }
    }
  });
  return result;
}

Grid join_like(const Grid& layer, Ways ways) {
  return cast(layer, ways, [&](int start, int stride, int room) {
    for (int n = 1; n <= room; ++n) {
      if (layer.cells[start + n * stride] == layer.cells[start]) return n - 1;
    }
    return 0;
  });
}

Grid join_any(const Grid& layer, Ways ways) {
  return cast(layer, ways, [&](int start, int stride, int room) {
    const int count = gap(layer, start, stride, room);
    return count < room ? count : 0;
  });
}

Grid midpoints(const Grid& layer, Ways ways) {
  Grid result = blank_like(layer);
  for_each_cell(layer, [&](Offset place, Colour colour) {
    for (const Offset step : steps_of(ways)) {
      const int room = room_ahead(layer, place, step);
      const int count =
          gap(layer, place.i * layer.width + place.j, step.i * layer.width + step.j, room);
      if (count > 0 && count < room) at(result, place + step * ((count + 1) / 2)) = colour;
    }
  });
  return result;
}

Grid halo(const Grid& layer, Ways ways) {
  Grid result = blank_like(layer);
  for_each_cell(layer, [&](Offset place, Colour colour) {
    for (const Offset step : steps_of(ways)) draw(result, place + step, colour);
  });
  return result;
}

Grid extend_lines(const Grid& layer, Ways ways) {
  Grid result = blank_like(layer);
  for_each_cell(layer, [&](Offset place, Colour colour) {
    for (const Offset step : steps_of(ways)) {
      if (peek(layer, place - step) != colour) continue;
      const auto is_beside = [&](Offset other) {
        return other != -step && peek(layer, place + other) == colour;
      };
      const bool is_straight = step.i == 0 || step.j == 0;
      if (std::ranges::any_of(steps_of(is_straight ? Ways::kStraight : Ways::kAll), is_beside)) {
        continue;
      }
      for (Offset next = place + step; contains(layer, next); next = next + step) {
        at(result, next) = colour;
      }
    }
  });
  return result;
}

Grid full_lines(const Grid& layer, Ways ways) {
  Grid result = blank_like(layer);
  for_each_axis(ways, [&](Offset step) {
    for_each_cell(layer, [&](Offset place, Colour colour) {
      if (contains(layer, place - step)) return;
      const int room = room_ahead(layer, place, step);
      for (int n = 1; n <= room; ++n) {
        if (at(layer, place + step * n) != colour) return;
      }
      for (int n = 0; n <= room; ++n) at(result, place + step * n) = colour;
    });
  });
  return result;
}

}  // namespace

Family strokes_family() {
  return {
      "Strokes",
      {
          operation<rays>("rays(layer, ways)", 4,
                          "Lines from each cell to the edge, in its colour. They start beside it, "
                          "and the nearest cell's shows.",
                          "lines: lines from each cell of {layer} to the edge, {ways}, in its "
                          "colour and not covering it",
                          {{4, "pm", "rays(I, $ways)"}}),
          operation<dotted_rays>("dotted_rays(layer, ways, period)", 6,
                                 "Every period-th cell of the rays.",
                                 "dotted_lines: dotted lines from each cell of {layer} to the "
                                 "edge, {ways}, with a dot of its colour every {period} steps",
                                 {{8, "pm", "dotted_rays(I, $ways, $factor)"}}),
          operation<rays_until>("rays_until(layer, ways, walls)", 3,
                                "Rays that stop before a cell of the walls or the layer.",
                                "lines: lines from each cell of {layer}, {ways}, in its colour, "
                                "that stop before another of its cells or one of {walls}",
                                {{6, "pm", "rays_until(I, $ways, $part)"}}),
          operation<rays_to>("rays_to(layer, ways, targets)", 3,
                             "The rays that reach a target, up to it.",
                             "lines: lines from each cell of {layer}, {ways}, in its colour, up to "
                             "a cell of {targets}, and none where they would miss",
                             {{6, "pm", "rays_to(I, $aims, $part)"}}),
          operation<ray_hits>(
              "ray_hits(layer, ways, targets, past)", 3,
              "The first target on each ray, or the cell so many steps past it.",
              "hits: for each cell of {layer}, a mark of its colour {past|0=on|-1=just "
              "before|1=just past|# steps past} the first cell of {targets} that it sees {ways}",
              {{8, "pm", "ray_hits(I, $aims, $part, 0)"},
               {8, "pm", "ray_hits(I, $aims, $part, -1)"},
               {10, "pm", "ray_hits(I, $aims, $part, 1)"}}),
          operation<rays_away>("rays_away(layer, ways, others)", 3,
                               "The rays that have a cell of the others behind their start, and "
                               "none in front.",
                               "lines: lines from each cell of {layer} to the edge, {ways}, only "
                               "where they lead away from a cell of {others} and meet none",
                               {{7, "pm", "rays_away(I, $axes, $part)"}}),
          operation<corner_rays>(
              "corner_rays(layer, ways)", 4,
              "Diagonal rays from the outer corners of shapes, and straight ones from their tips.",
              "lines: lines outwards from the corners and tips of the shapes in {layer}, {ways}",
              {{5, "pm", "corner_rays(I, $tips)"}}),
          operation<join_like>("join_like(layer, ways)", 4, "Lines between cells of one colour.",
                               "links: lines that fill the gap between any two cells of one colour "
                               "in {layer} that are in line {ways}, in that colour",
                               {{4, "pm", "join_like(I, $axes)"}}),
          operation<join_any>("join_any(layer, ways)", 4,
                              "The gaps between cells, in the colour of the nearer.",
                              "links: lines that fill the gap between any two cells of {layer} "
                              "that are in line {ways}, each half in the colour of the nearer",
                              {{6, "m", "join_any(I, $axes)"}}),
          operation<midpoints>("midpoints(layer, ways)", 3,
                               "The middles of the gaps between cells.",
                               "middles: the middle of each gap between two cells of {layer} that "
                               "are in line {ways}"),
          operation<halo>("halo(layer, ways)", 2, "The layer moved one step in each of the ways.",
                          "fringes: copies of the cells of {layer}, moved one step "
                          "{ways}{ways|0=|1=|2=|3=|4=|5=|6=|7=|, one for each such direction}",
                          {{4, "pm", "halo(I, $ways)"}}),
          operation<extend_lines>("extend_lines(layer, ways)", 3,
                                  "Thin lines continued from their ends to the edge.",
                                  "extensions: the thin lines of {layer} that run {ways}, "
                                  "continued from their ends to the edge",
                                  {{6, "pm", "extend_lines(I, $axes)"}}),
          operation<full_lines>(
              "full_lines(layer, ways)", 3, "The lines of one colour that run from edge to edge.",
              "whole_lines: the lines of one colour in {layer} that run {ways} from edge to edge",
              {{6, "pmf", "full_lines(I, $axes)"}}),
      },
      {
          {"NORTH", 0, "Ways: upwards."},
          {"SOUTH", 1, "Downwards."},
          {"WEST", 2, "Leftwards."},
          {"EAST", 3, "Rightwards."},
          {"NORTH_WEST", 4, "Towards the upper left."},
          {"SOUTH_EAST", 5, "Towards the lower right."},
          {"NORTH_EAST", 6, "Towards the upper right."},
          {"SOUTH_WEST", 7, "Towards the lower left."},
          {"VERTICALLY", 8, "Vertically."},
          {"HORIZONTALLY", 9, "Horizontally."},
          {"FALLING", 10, "Along the diagonal from upper left to lower right."},
          {"RISING", 11, "Along the diagonal from lower left to upper right."},
          {"STRAIGHT_WAYS", 12, "Horizontally or vertically."},
          {"DIAGONAL_WAYS", 13, "Diagonally."},
          {"ALL_WAYS", 14, "In any of the eight directions."},
      }};
}

}  // namespace arcbatt::ops
