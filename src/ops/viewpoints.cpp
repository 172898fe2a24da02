// Bringing grids that differ only in their turn or their colours to one form, and back.

#include "ops/viewpoints.hpp"

#include <cstdlib>
#include <tuple>

#include "ops/table.hpp"

namespace arcbatt::ops {
namespace {

/// The sums of the cells' rows and columns, and their number.
std::array<std::int64_t, 3> moments(const Grid& layer) {
  std::array<std::int64_t, 3> sums{};
  for_each_cell(layer, [&](Offset place, Colour) {
    sums[0] += place.i;
    sums[1] += place.j;
    ++sums[2];
  });
  return sums;
}

Grid upright(const Grid& grid, UprightRule stance, const Grid& marks, const Grid& rest) {
  return turned(grid, turn_to(stance, marks, rest));
}

Grid turn_back(const Grid& grid, UprightRule stance, const Grid& marks, const Grid& rest) {
  return turned(grid, inverse_turn(turn_to(stance, marks, rest)));
}

using ColourMap = std::array<Colour, kColours>;

ColourMap ranking(const Grid& model, Precedence precedence, const std::vector<int>& kept) {
  const Census census(model);
  std::array<Box, kColours> boxes{};
  for_each_cell(model, [&](Offset place, Colour colour) { boxes[colour].include(place); });
  std::vector<Colour> names;
  ColourMap map{};
  for (Colour colour = 0; colour < kColours; ++colour) {
    map[colour] = colour;
    if (colour < 10 && std::ranges::find(kept, colour) == kept.end()) names.push_back(colour);
  }
  std::vector<Colour> order = names;
  std::ranges::sort(order, {}, [&](Colour colour) {
    const int measure = precedence == Precedence::kCount    ? census.counts[colour]
                        : precedence == Precedence::kSpread ? boxes[colour].area()
                                                            : 0;
    return std::tuple(-measure, std::ranges::find(model.cells, colour), colour);
  });
  for (std::size_t n = 0; n < names.size(); ++n) map[order[n]] = names[n];
  return map;
}

Grid mapped(Grid grid, const ColourMap& map) {
  for (Colour& cell : grid.cells) cell = cell == kClear ? cell : map[cell];
  return grid;
}

Grid unrank_colours(const Grid& grid, const Grid& model, Precedence precedence,
                    const std::vector<int>& kept) {
  const ColourMap map = ranking(model, precedence, kept);
  ColourMap inverse{};
  for (Colour colour = 0; colour < kColours; ++colour) inverse[map[colour]] = colour;
  return mapped(grid, inverse);
}

}  // namespace

int turn_to(UprightRule stance, const Grid& marks, const Grid& rest) {
  if (stance == UprightRule::kTall) {
    const Box box = bounds(marks);
    return box.width > box.height ? kDmirror : kNoTurn;
  }
  if (stance == UprightRule::kGrain) {
    int across = 0;
    for_each_cell(marks, [&](Offset place, Colour colour) {
      across += peek(marks, place + kSteps[3]) == colour ? 1 : 0;
      across -= peek(marks, place + kSteps[1]) == colour ? 1 : 0;
    });
    return across > 0 ? kDmirror : kNoTurn;
  }
  const auto own = moments(marks);
  const auto other = moments(rest);
  const std::int64_t down = own[0] * other[2] - other[0] * own[2];
  const std::int64_t right = own[1] * other[2] - other[1] * own[2];
  if (stance == UprightRule::kUpperLeft) {
    if (down > 0) return right > 0 ? kRot180 : kHmirror;
    return right > 0 ? kVmirror : kNoTurn;
  }
  if (std::abs(down) >= std::abs(right)) return down < 0 ? kHmirror : kNoTurn;
  return right > 0 ? kDmirror : kRot270;
}

Grid rank_colours(const Grid& grid, const Grid& model, Precedence precedence,
                  const std::vector<int>& kept) {
  return mapped(grid, ranking(model, precedence, kept));
}

Family viewpoints_family() {
  return {"Viewpoints",
          {
              operation<upright>("upright(grid, stance, marks, rest)", 3,
                                 "The grid, turned as it takes to bring the marks to the stance.",
                                 "standing: {grid}, turned or mirrored as it takes for {marks} to "
                                 "{stance:STANDING}{stance|2= of {rest}|3= of {rest}|}"),
              operation<turn_back>("turn_back(grid, stance, marks, rest)", 3, "Undoes upright.",
                                   "restored: {grid}, turned back as it was before {marks} was "
                                   "made to {stance:STANDING}{stance|2= of {rest}|3= of {rest}|}"),
              operation<rank_colours>(
                  "rank_colours(grid, model, precedence, kept)", 5,
                  "The grid with the colours that are not kept renamed, so that they ascend in "
                  "the order of their precedence in the model.",
                  "ranked: {grid}, with its colours renamed for now, so that they take the lowest "
                  "free numbers (blue, red, green and so on) {precedence:COMMONEST_FIRST} in "
                  "{model}; unchanged are {kept:colours}"),
              operation<unrank_colours>(
                  "unrank_colours(grid, model, precedence, kept)", 5, "Undoes rank_colours.",
                  "restored: {grid}, with the colours given back that were renamed "
                  "{precedence:COMMONEST_FIRST} in {model}; unchanged are {kept:colours}"),
          },
          {
              {"STANDING", 0, "Stances: be no wider than it is high."},
              {"GRAIN_DOWN", 1, "Run down rather than across."},
              {"AT_FOOT", 2, "Lie below the middle."},
              {"AT_HEAD_LEFT", 3, "Lie above and to the left of the middle."},
              {"COMMONEST_FIRST", 0, "Precedences: from the commonest to the rarest."},
              {"EARLIEST_FIRST", 1, "In the order of their first cells."},
              {"WIDEST_FIRST", 2, "From the largest bounding box to the smallest."},
          }};
}

}  // namespace arcbatt::ops
