// Numbers and tables that are read from the grid, and the steps that take one as a parameter.

#include <vector>

#include "ops/objects.hpp"
#include "ops/table.hpp"

namespace arcbatt::ops {
namespace {

int count_objects(const Grid& layer, Reading reading) {
  return std::min(Objects(layer, reading).size(), kColours - 1);
}

Grid at_most(const Grid& numbers, Colour most) {
  Grid result = numbers;
  for (Colour& cell : result.cells) cell = cell <= most ? cell : kClear;
  return result;
}

Grid by_list(const Grid& numbers, const Grid& list) {
  std::vector<Colour> items;
  for_each_cell(list, [&](Offset, Colour colour) { items.push_back(colour); });
  items.resize(kColours, kClear);
  Grid result = numbers;
  for (Colour& cell : result.cells) cell = cell == kClear ? kClear : items[cell];
  return result;
}

}  // namespace

Family context_family() {
  Family family{
      "Parameters from the grid",
      {
          operation<count_objects>(
              "count_objects(layer, reading)", 10,
              "An integer: how many objects the layer has, up to 14.",
              "count: the number of times that {layer} has one {reading}",
              {{6, "n", "only(I, $number)"},
               {7, "n", "at_least(I, $number)"},
               {7, "pm", "nudge(I, multiply($unit, $number))"},
               {10, "mf", "roll_cells(I, multiply($unit, $number))"},
               {9, "pm", "at_most(distances(I, $spread, 0), $number)", Step::kNumbers},
               {6, "pmf", "upscale(I, $number)", Step::kPiece},
               {7, "pmf", "tile_to(I, multiply(shape(I), $number))", Step::kPiece}}),
          operation<at_most>("at_most(numbers, most)", 1, "The cells with at most that number.",
                             "near: the cells of {numbers} whose number is at most {most}"),
          operation<by_list>(
              "by_list(numbers, list)", 2,
              "Each number n in the colour of the list's cell n, counted from 0 in reading order.",
              "listed: each number of {numbers} replaced by the colour at that position, from 0, "
              "among the cells of {list} in reading order",
              {{6, "n", "by_list(I, $part)"},
               {9, "pm", "by_list(distances(I, $spread, count_objects($part, BY_CELL)), $part)"},
               {7, "pm", "by_legend(I, $part, $unit)"}}),
      }};
  for (Operation& each : family.operations) {
    for (Step& step : each.steps) step.reads_context = true;
  }
  return family;
}

}  // namespace arcbatt::ops
