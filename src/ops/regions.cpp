// The insides, edges and surroundings of what a layer holds.

#include <vector>

#include "ops/layers.hpp"
#include "ops/objects.hpp"
#include "ops/table.hpp"
#include "ops/ways.hpp"

namespace arcbatt::ops {
namespace {

template <class Keep>
Grid cells_where(const Grid& layer, Keep keep) {
  Grid result = layer;
  for_each_cell(layer, [&](Offset place, Colour colour) {
    if (!keep(place, colour)) at(result, place) = kClear;
  });
  return result;
}

bool is_amid(const Grid& layer, Offset place, Ways ways) {
  return std::ranges::all_of(
      steps_of(ways), [&](Offset step) { return peek(layer, place + step) == at(layer, place); });
}

Grid interior(const Grid& layer, Ways ways) {
  return cells_where(layer, [&](Offset place, Colour) { return is_amid(layer, place, ways); });
}

Grid rim(const Grid& layer, Ways ways) {
  return cells_where(layer, [&](Offset place, Colour) { return !is_amid(layer, place, ways); });
}

Grid lone_cells(const Grid& layer, Ways ways) {
  return cells_where(layer, [&](Offset place, Colour colour) {
    return std::ranges::none_of(steps_of(ways),
                                [&](Offset step) { return peek(layer, place + step) == colour; });
  });
}

Grid bends(const Grid& layer) {
  return cells_where(layer, [&](Offset place, Colour colour) {
    const auto like = [&](int n) { return peek(layer, place + kSteps[n]) == colour; };
    return like(0) != like(1) && like(2) != like(3);
  });
}

Grid nooks(const Grid& layer) {
  Grid result = blank_like(layer);
  for_each_cell(layer, [&](Offset place, Colour colour) {
    for (const Offset step : steps_of(Ways::kDiagonal)) {
      if (peek(layer, place + step, 0) == kClear &&
          peek(layer, place + Offset{step.i, 0}) == colour &&
          peek(layer, place + Offset{0, step.j}) == colour) {
        at(result, place + step) = colour;
      }
    }
  });
  return result;
}

/// For each cell, how many of its colour stand in a column that ends there.
std::vector<int> column_heights(const Grid& layer) {
  std::vector<int> heights(layer.cells.size());
  for_each_cell(layer, [&](Offset place, Colour colour) {
    const int cell = place.i * layer.width + place.j;
    heights[cell] = peek(layer, place + kSteps[0]) == colour ? heights[cell - layer.width] + 1 : 1;
  });
  return heights;
}

void draw_block(Grid& grid, const Box& box, Colour colour) {
  for (int i = box.top; i <= box.bottom(); ++i)
    std::fill_n(&at(grid, {i, box.left}), box.width, colour);
}

Grid blocks(const Grid& layer, Offset shape) {
  if (shape.i < 1 || shape.j < 1) return {};
  const std::vector<int> heights = column_heights(layer);
  Grid result = blank_like(layer);
  int run = 0;
  for_each_cell(layer, [&](Offset place, Colour colour) {
    if (peek(layer, place + kSteps[2]) != colour) run = 0;
    run = heights[place.i * layer.width + place.j] >= shape.i ? run + 1 : 0;
    if (run < shape.j) return;
    draw_block(result, {place.i - shape.i + 1, place.j - shape.j + 1, shape.i, shape.j}, colour);
  });
  return result;
}

/// `cut(height, width)` says how many rows of a rectangle of one colour to take.
template <class Cut>
Grid largest(const Grid& layer, Cut cut) {
  const std::vector<int> heights = column_heights(layer);
  std::vector<Box> best;
  for_each_cell(layer, [&](Offset place, Colour colour) {
    int height = kLongestSide;
    for (int j = place.j; j >= 0 && at(layer, {place.i, j}) == colour; --j) {
      height = std::min(height, heights[place.i * layer.width + j]);
      const int width = place.j - j + 1;
      const int area = best.empty() ? 4 : best[0].area();
      if (height < 2 || height * (place.j + 1) < area) break;
      const int rows = cut(height, width);
      if (width < 2 || rows * width < area) continue;
      if (rows * width > area) best.clear();
      best.push_back({place.i - rows + 1, j, rows, width});
    }
  });
  Grid result = blank_like(layer);
  for (const Box& box : best) draw_block(result, box, at(layer, box.corner()));
  return result;
}

Grid largest_blocks(const Grid& layer) {
  return largest(layer, [](int height, int) { return height; });
}

Grid largest_squares(const Grid& layer) {
  return largest(layer, [](int height, int width) { return height >= width ? width : 0; });
}

/// Spreads the colours of `seeds`, a step at a time, to the cells that `is_open`.
template <class IsOpen>
Grid spread_from(Grid seeds, Ways ways, IsOpen is_open) {
  std::vector<Offset> queue;
  queue.reserve(seeds.cells.size());
  for_each_cell(seeds, [&](Offset place, Colour) { queue.push_back(place); });
  for (std::size_t next = 0; next < queue.size(); ++next) {
    const Offset from = queue[next];
    for (const Offset step : steps_of(ways)) {
      const Offset place = from + step;
      if (peek(seeds, place, 0) != kClear || !is_open(place)) continue;
      at(seeds, place) = at(seeds, from);
      queue.push_back(place);
    }
  }
  return seeds;
}

Grid flood(const Grid& layer, Ways ways, const Grid& walls) {
  if (!same_shape(layer, walls)) return {};
  return spread_from(layer, ways, [&](Offset place) { return at(walls, place) == kClear; });
}

Grid soak(const Grid& layer, Ways ways, const Grid& medium) {
  if (!same_shape(layer, medium)) return {};
  return spread_from(layer, ways, [&](Offset place) { return at(medium, place) != kClear; });
}

Grid enclosed(const Grid& layer) {
  // Nothing beyond the bounding box can be enclosed.
  const Box box = bounds(layer);
  Grid result = blank_like(layer);
  if (box.height < 3 || box.width < 3) return result;
  const Grid content = part(layer, box);
  Grid open = blank_like(content);
  for_each_place(content, [&](Offset place) {
    const bool is_edge =
        place.i == 0 || place.j == 0 || place.i == box.height - 1 || place.j == box.width - 1;
    if (is_edge && at(content, place) == kClear) at(open, place) = 0;
  });
  open = flood(open, Ways::kStraight, content);
  Colour wall = kClear;
  for_each_place(content, [&](Offset place) {
    if (at(content, place) != kClear) {
      wall = at(content, place);
    } else if (at(open, place) == kClear) {
      at(result, box.corner() + place) = wall;
    }
  });
  return result;
}

Grid territories(const Grid& layer, Ways ways) {
  // A cell that is equally near two colours is disputed, and so are those that it reaches first.
  constexpr Colour kDisputed = kColours;
  Grid result = layer;
  std::vector<std::int16_t> distances(layer.cells.size());
  const auto distance = [&](Offset place) -> std::int16_t& {
    return distances[place.i * layer.width + place.j];
  };
  std::vector<Offset> queue;
  queue.reserve(layer.cells.size());
  for_each_cell(layer, [&](Offset place, Colour) { queue.push_back(place); });
  for (std::size_t next = 0; next < queue.size(); ++next) {
    const Offset from = queue[next];
    for (const Offset step : steps_of(ways)) {
      const Offset place = from + step;
      if (!contains(layer, place)) continue;
      if (at(result, place) == kClear) {
        at(result, place) = at(result, from);
        distance(place) = static_cast<std::int16_t>(distance(from) + 1);
        queue.push_back(place);
      } else if (distance(place) > distance(from) && at(result, place) != at(result, from)) {
        at(result, place) = kDisputed;
      }
    }
  }
  return without(result, kDisputed);
}

Grid objects_at(const Grid& layer, Reading reading, const Grid& mask) {
  if (!same_shape(layer, mask)) return {};
  Grid result = blank_like(layer);
  for (const Object& object : Objects(layer, reading)) {
    if (std::ranges::none_of(object.places, [&](Offset p) { return at(mask, p) != kClear; }))
      continue;
    for (const Offset place : object.places) at(result, place) = at(layer, place);
  }
  return result;
}

Grid smooth(const Grid& layer, Ways ways) {
  Grid result = layer;
  for_each_place(layer, [&](Offset place) {
    std::array<std::uint8_t, kColours + 1> votes{};
    Colour best = at(layer, place);
    votes[best + 1] = 1;
    for (const Offset step : steps_of(ways)) {
      if (!contains(layer, place + step)) continue;
      const Colour colour = at(layer, place + step);
      if (++votes[colour + 1] > votes[best + 1]) best = colour;
    }
    if (votes[best + 1] > votes[at(layer, place) + 1]) at(result, place) = best;
  });
  return result;
}

}  // namespace

Family regions_family() {
  return {
      "Regions",
      {
          operation<interior>(
              "interior(layer, ways)", 3,
              "The cells whose neighbours in those ways all have their colour.",
              "inner_cells: the cells of {layer} whose neighbours {ways} all have their colour",
              {{5, "pmf", "interior(I, $near)"}, {8, "pm", "interior(I, $lines)"}}),
          operation<rim>("rim(layer, ways)", 3, "The cells that are not interior.",
                         "edges: the cells of {layer} that have a neighbour {ways} which is not of "
                         "their colour",
                         {{6, "pmf", "rim(I, $near)"}}),
          operation<lone_cells>(
              "lone_cells(layer, ways)", 3,
              "The cells with no neighbour of their colour in those ways.",
              "loners: the cells of {layer} that have no neighbour of their colour {ways}",
              {{5, "pmf", "lone_cells(I, $near)"}, {7, "pm", "lone_cells(I, $lines)"}}),
          operation<bends>("bends(layer)", 2, "The outer corners of shapes, and where lines turn.",
                           "turning_points: the outer corners of the shapes in {layer}, and the "
                           "cells where its lines turn",
                           {{6, "pm", "bends(I)"}}),
          operation<nooks>(
              "nooks(layer)", 3, "The clear cells in the inner corners of shapes.",
              "inner_corners: the clear cells in the inner corners of the shapes in {layer}",
              {{6, "pm", "nooks(I)"}}),
          operation<blocks>("blocks(layer, shape)", 4,
                            "The cells within a rectangle of that shape and of one colour.",
                            "solid_parts: the cells of {layer} that lie within a block of one "
                            "colour, of {shape:shape}",
                            {{5, "pmf", "blocks(I, (2, 2))"},
                             {7, "pm", "blocks(I, (3, 3))"},
                             {9, "pm", "blocks(I, (1, 3))"},
                             {9, "pm", "blocks(I, (3, 1))"}}),
          operation<largest_blocks>(
              "largest_blocks(layer)", 8, "The largest rectangles of one colour, at least 2 by 2.",
              "largest_block: the largest rectangles of one colour in {layer}, at least 2 by 2",
              {{7, "pm", "largest_blocks(I)"}}),
          operation<largest_squares>(
              "largest_squares(layer)", 8, "Likewise, the largest squares.",
              "largest_square: the largest squares of one colour in {layer}, at least 2 by 2"),
          operation<flood>("flood(layer, ways, walls)", 4,
                           "The layer's colours spread over the clear cells of the walls.",
                           "flooded: the colours of {layer}, spread {ways} as far as they can go "
                           "without crossing {walls}",
                           {{6, "pm", "flood(I, STRAIGHT_WAYS, $part)"}}),
          operation<soak>(
              "soak(layer, ways, medium)", 3,
              "The layer's colours spread through the cells of the medium.",
              "soaked: the colours of {layer}, spread {ways} through the cells of {medium}",
              {{6, "pm", "soak(I, $near, $part)"}}),
          operation<enclosed>("enclosed(layer)", 6,
                              "The clear cells that cannot reach the edge, each in the colour of "
                              "the wall on its left.",
                              "holes: the clear cells that {layer} encloses, each in the colour of "
                              "the wall on its left",
                              {{4, "pm", "enclosed(I)"}}),
          operation<territories>(
              "territories(layer, ways)", 12,
              "Each place in the colour of the nearest cell; clear on a tie.",
              "nearest_colours: every place in the colour of the nearest cell of {layer}, by steps "
              "{ways}, or clear on a tie",
              {{6, "m", "territories(I, $near)"}, {7, "m", "territories(I, $lines)"}}),
          operation<objects_at>("objects_at(layer, reading, mask)", 4,
                                "The objects that share a place with the mask.",
                                "touched: each {reading} of {layer} that overlaps {mask}",
                                {{7, "pm", "objects_at($figure, MIXED_BY_CORNERS, I)"},
                                 {7, "pm", "objects_at($input, BY_SIDES, I)"},
                                 {7, "pm", "objects_at(I, BY_CORNERS, halo($part, $near))"}}),
          operation<smooth>("smooth(layer, ways)", 12,
                            "Each place in the commonest colour of itself and its neighbours.",
                            "smoothed: {layer}, with each place in the commonest colour of itself "
                            "and its neighbours {ways}",
                            {{7, "pmf", "smooth(I, $near)"}}),
      }};
}

}  // namespace arcbatt::ops
