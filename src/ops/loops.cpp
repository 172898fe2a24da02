// Operations that run a program: on each piece of a grid, until it rests, or for each item of a
// list.

#include <set>

#include "base/hash.hpp"
#include "ops/layers.hpp"
#include "ops/pieces.hpp"
#include "ops/table.hpp"

namespace arcbatt::ops {
namespace {

Grid for_each(const Grid& grid, const Grid& layer, const std::vector<int>& how,
              const Function& function) {
  if (!same_shape(grid, layer) || how.size() != 3 || how[0] < 0 ||
      how[0] >= static_cast<int>(Reading::kEnd)) {
    return {};
  }
  const bool goes_under = how[2] != 0;
  const Splitter pieces(grid, layer, static_cast<Reading>(how[0]));
  Grid result = grid;
  for (int n = 0; n < pieces.objects().size(); ++n) {
    const Grid before = pieces.cut(n, how[1]);
    if (before.cells.empty()) continue;
    const Grid after = function(before);
    if (!same_shape(before, after)) return {};
    const Offset corner = pieces.box(n, how[1]).corner();
    for_each_place(before, [&](Offset inner) {
      const Colour colour = at(after, inner);
      if (colour == at(before, inner)) return;
      const Offset place = inner + corner;
      const int owner = pieces.objects().owner(place);
      if (goes_under && owner != Objects::kNone && owner != n) return;
      // An object that moves away must not erase one that has moved in.
      if (colour != pieces.ground() || at(result, place) == at(grid, place))
        at(result, place) = colour;
    });
  }
  return result;
}

Grid until_stable(const Grid& grid, const Function& function) {
  std::set<std::uint64_t> seen;
  Grid state = grid;
  for (std::size_t steps = 0; steps <= grid.cells.size(); ++steps) {
    Grid next = function(state);
    if (next == state) return state;
    if (!same_shape(next, state) || !seen.insert(hash_of(next.cells)).second) break;
    state = std::move(next);
  }
  return {};
}

Grid for_each_item(const Grid& grid, const Grid& start, const Grid& items,
                   const Function& function) {
  if (!same_shape(grid, start) || !same_shape(grid, items)) return {};
  Grid state = overlay(grid, tint(items, ground_under(grid, items)));
  Grid front = start;
  for (const Colour item : items.cells) {
    if (item == kClear) continue;
    const Grid before = overlay(state, tint(front, item));
    front = function(before);
    if (!same_shape(before, front)) return {};
    for (std::size_t n = 0; n < front.cells.size(); ++n) {
      if (front.cells[n] == before.cells[n]) front.cells[n] = kClear;
    }
    state = overlay(state, front);
  }
  return overlay(state, items);
}

}  // namespace

Family loops_family() {
  return {
      "Loops",
      {
          operation<for_each>(
              "for_each(grid, layer, how, function)", 10,
              "The grid with the changes that the function makes to a piece of it for each of the "
              "layer's objects. How is (reading, margin, drawing). A piece is the object's box, "
              "grown by the margin within the grid, with the other objects hidden.",
              "joined: {grid}, changed separately for each {how.0:BY_SIDES} of {layer}: take "
              "{how.1|0=its box|127=the whole grid|its box grown by #}, hide the others, and apply "
              "{function}; {how.2:OVER_OTHERS}"),
          operation<until_stable>(
              "until_stable(grid, function)", 2,
              "The function applied again and again until nothing changes. It fails if that takes "
              "more steps than the grid has cells.",
              "settled: {grid}, with {function} applied again and again until nothing changes"),
          operation<for_each_item>(
              "for_each_item(grid, start, items, function)", 5,
              "The function applied once for each cell of the items, in reading order. It sees no "
              "items, and in the item's colour the cells that it changed last: at first the "
              "start's.",
              "followed: {grid}, after one step for each cell of {items} in reading order: the "
              "newest cells (at first {start}) are shown in that cell's colour to {function}, and "
              "what it draws is kept"),
      },
      {
          {"OVER_OTHERS", 0, "What is drawn covers the other objects."},
          {"UNDER_OTHERS", 1, "What is drawn passes under the other objects."},
          {"WHOLE_GRID", kWholeGrid, "A margin: the whole grid."},
      }};
}

}  // namespace arcbatt::ops
