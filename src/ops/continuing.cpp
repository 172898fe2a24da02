// Carrying a pattern on beyond its cells, whose gaps count as part of it.

#include <cstdlib>
#include <optional>

#include "ops/table.hpp"
#include "ops/tilings.hpp"
#include "ops/ways.hpp"

namespace arcbatt::ops {
namespace {

using Sequence = std::vector<Colour>;

bool is_cell(Colour colour) { return colour != kClear; }

/// Fills what follows the last cell, from the shortest period of the stretch since the first. If
/// that has none, it repeats whole, after a gap like its first.
void carry_on(Sequence& sequence) {
  const auto first = std::ranges::find_if(sequence, is_cell);
  if (first == sequence.end()) return;
  const auto end = std::find_if(sequence.rbegin(), sequence.rend(), is_cell).base();
  std::ptrdiff_t period = 1;
  while (period < end - first && !std::equal(first + period, end, first)) ++period;
  if (period == end - first) {
    const auto gap = std::find(first, end, kClear);
    period += std::find_if(gap, end, is_cell) - gap;
  }
  for (auto cell = end; cell != sequence.end(); ++cell) {
    if (cell - first >= period) *cell = *(cell - period);
  }
}

Grid continue_lines(const Grid& layer, Ways ways, int least) {
  Grid result = layer;
  Sequence line;
  for (const Offset step : steps_of(ways)) {
    for_each_place(layer, [&](Offset start) {
      if (contains(layer, start - step)) return;
      line.resize(room_ahead(layer, start, step) + 1);
      for (int n = 0; n < std::ssize(line); ++n) line[n] = at(layer, start + step * n);
      if (std::ranges::count_if(line, is_cell) < least) return;
      carry_on(line);
      for (int n = 0; n < std::ssize(line); ++n) draw(result, start + step * n, line[n]);
    });
  }
  return result;
}

enum class RingShape : std::uint8_t { kSquare, kDiamond, kEnd };

/// The centre is doubled, so that it may lie between cells.
int ring_of(Offset place, Offset centre, RingShape shape) {
  const int down = std::abs(2 * place.i - centre.i), across = std::abs(2 * place.j - centre.j);
  return (shape == RingShape::kSquare ? std::max(down, across) : down + across) / 2;
}

/// The centre that puts the cells on the fewest rings, each of one colour, and of equals
/// leaves the fewest gaps in them.
std::optional<Offset> centre_of_rings(const Grid& layer, RingShape shape) {
  std::vector<Offset> places;
  for_each_cell(layer, [&](Offset place, Colour /*colour*/) { places.push_back(place); });
  std::optional<Offset> best;
  // With fewer than three cells on a ring, any centre would do.
  int fewest = static_cast<int>(places.size()) / 3;
  int least_area = kLongestSide * kLongestSide;
  int recounts_left = 200;
  Sequence rings;
  for_each_place(Box{0, 0, 2 * layer.height - 1, 2 * layer.width - 1}, [&](Offset centre) {
    if ((centre.i + centre.j) % 2 != 0) return;
    rings.assign(layer.height + layer.width, kClear);
    int count = 0;
    for (const Offset place : places) {
      Colour& ring = rings[ring_of(place, centre, shape)];
      if (ring == kClear ? ++count > fewest : ring != at(layer, place)) return;
      ring = at(layer, place);
    }
    if (count == fewest && --recounts_left < 0) return;
    int area = 0;
    for_each_place(layer, [&](Offset place) {
      area += is_cell(rings[ring_of(place, centre, shape)]) ? 1 : 0;
    });
    if (count == fewest && area >= least_area) return;
    fewest = count;
    least_area = area;
    best = centre;
  });
  return best;
}

Grid continue_rings(const Grid& layer, RingShape shape) {
  constexpr int kLongest = 64;
  if (std::max(layer.height, layer.width) > kLongest) return {};
  const std::optional<Offset> centre = centre_of_rings(layer, shape);
  if (!centre) return {};
  Sequence rings(layer.height + layer.width, kClear);
  for_each_cell(
      layer, [&](Offset place, Colour colour) { rings[ring_of(place, *centre, shape)] = colour; });
  carry_on(rings);
  Grid result = layer;
  for_each_place(layer,
                 [&](Offset place) { at(result, place) = rings[ring_of(place, *centre, shape)]; });
  return result;
}

Grid continue_block(const Grid& layer, Edging edging) {
  const Box box = bounds(layer);
  if (box.height == 0) return {};
  return with_edges(part(layer, box), {-box.top, -box.left, layer.height, layer.width}, edging);
}

/// The shortest period of the rows that comes twice, or else their number.
int period_of_rows(const Grid& layer) {
  for (int period = 1; 2 * period <= layer.height; ++period) {
    const auto first = layer.cells.begin();
    if (std::equal(first + period * layer.width, layer.cells.end(), first)) return period;
  }
  return layer.height;
}

Grid smallest_tile(const Grid& layer) {
  return part(layer, {0, 0, period_of_rows(layer), period_of_rows(turned(layer, kDmirror))});
}

}  // namespace

Family continuing_family() {
  return {
      "Continuing patterns",
      {
          operation<continue_lines>(
              "continue_lines(layer, ways, least)", 20,
              "Each line that has at least so many cells carried on to the "
              "edge, with its period and its gaps.",
              "continued: each line of {layer} that runs {ways} and has at least {least} cells, "
              "carried on to the edge with its period and its gaps"),
          operation<continue_rings>("continue_rings(layer, shape)", 400,
                                    "The rings about one centre on which the cells lie, completed "
                                    "and carried on outwards. At most 64 a side.",
                                    "rings: the {shape:SQUARE_RINGS} about one centre on which the "
                                    "cells of {layer} lie, completed and carried on outwards"),
          operation<continue_block>(
              "continue_block(layer, edging)", 8,
              "The bounding box of the cells, with margins as in add_margins that fill the layer.",
              "continued: the block of cells in {layer}, extended to fill the grid; new cells "
              "{edging:EDGE_CLEAR}"),
          operation<smallest_tile>(
              "smallest_tile(layer)", 4,
              "The upper left part that repeats, at least twice in a "
              "direction in which it is smaller.",
              "tile: the smallest upper left part of {layer} of which the rest is a repetition"),
      },
      {
          {"SQUARE_RINGS", static_cast<int>(RingShape::kSquare), "Square rings."},
          {"DIAMOND_RINGS", static_cast<int>(RingShape::kDiamond), "Diamond rings."},
      }};
}

}  // namespace arcbatt::ops
