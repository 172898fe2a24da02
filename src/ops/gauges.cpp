// Layers that hold a small number in each cell, and the selections that are made from them.

#include <vector>

#include "ops/layers.hpp"
#include "ops/table.hpp"
#include "ops/ways.hpp"

namespace arcbatt::ops {
namespace {

Colour capped(int number) { return static_cast<Colour>(std::min(number, kColours - 1)); }

Grid neighbour_counts(const Grid& layer, Ways ways) {
  Grid result = blank_like(layer, 0);
  for_each_cell(layer, [&](Offset place, Colour) {
    for (const Offset step : steps_of(ways)) {
      if (contains(layer, place + step)) ++at(result, place + step);
    }
  });
  return result;
}

Grid like_neighbours(const Grid& layer, Ways ways) {
  Grid result = layer;
  for_each_cell(layer, [&](Offset place, Colour colour) {
    at(result, place) = static_cast<Colour>(std::ranges::count_if(
        steps_of(ways), [&](Offset step) { return peek(layer, place + step) == colour; }));
  });
  return result;
}

Grid run_lengths(const Grid& layer, Ways ways) {
  Grid result = blank_like(layer);
  for_each_axis(ways, [&](Offset step) {
    for_each_cell(layer, [&](Offset place, Colour colour) {
      if (peek(layer, place - step) == colour) return;
      int length = 1;
      while (peek(layer, place + step * length) == colour) ++length;
      for (int n = 0; n < length; ++n) {
        Colour& cell = at(result, place + step * n);
        cell = std::max(cell, capped(length));
      }
    });
  });
  return result;
}

Grid sightings(const Grid& layer, Ways ways) {
  Grid result = blank_like(layer, 0);
  for_each_cell(layer, [&](Offset start, Colour) {
    for (const Offset step : steps_of(ways)) {
      for (Offset place = start + step; contains(layer, place); place = place + step) {
        ++at(result, place);
        if (at(layer, place) != kClear) break;
      }
    }
  });
  return result;
}

Grid line_counts(const Grid& layer, Ways ways) {
  Grid result = blank_like(layer, 0);
  for_each_axis(ways, [&](Offset step) {
    // Places on one line along `step` have the same cross product with it.
    std::array<int, 4 * kLongestSide> counts{};
    const auto count = [&](Offset place) -> int& {
      return counts[2 * kLongestSide + place.i * step.j - place.j * step.i];
    };
    for_each_cell(layer, [&](Offset place, Colour) { ++count(place); });
    for_each_place(layer, [&](Offset p) { at(result, p) = capped(at(result, p) + count(p)); });
  });
  return result;
}

Grid distances(const Grid& layer, Ways ways, int period) {
  if (period < 0 || period > kColours) return {};
  Grid result = tint(layer, 0);
  std::vector<Offset> queue;
  queue.reserve(layer.cells.size());
  for_each_cell(layer, [&](Offset place, Colour) { queue.push_back(place); });
  for (std::size_t next = 0; next < queue.size(); ++next) {
    const Offset from = queue[next];
    const int further = at(result, from) + 1;
    for (const Offset step : steps_of(ways)) {
      if (peek(result, from + step, 0) != kClear) continue;
      at(result, from + step) = capped(further == period ? 0 : further);
      queue.push_back(from + step);
    }
  }
  return result;
}

Grid at_least(const Grid& numbers, Colour least) {
  Grid result = numbers;
  for (Colour& cell : result.cells) cell = cell >= least ? cell : kClear;
  return result;
}

Grid odd_numbers(const Grid& numbers) {
  Grid result = numbers;
  for (Colour& cell : result.cells) cell = (cell & 1) != 0 ? cell : kClear;
  return result;
}

Grid highest(const Grid& numbers) { return only(numbers, std::ranges::max(numbers.cells)); }

Grid lowest(const Grid& numbers) {
  const auto clear_last = [](Colour cell) { return static_cast<std::uint8_t>(cell); };
  return only(numbers, std::ranges::min(numbers.cells, {}, clear_last));
}

}  // namespace

Family gauges_family() {
  return {
      "Gauges: layers of numbers, which stop at 14",
      {
          operation<neighbour_counts>(
              "neighbour_counts(layer, ways)", 3,
              "For each place, how many cells reach it in one step.",
              "counts: for each place, how many cells of {layer} reach it by one step {ways}",
              {{6, "pm", "neighbour_counts(I, $near)", Step::kNumbers}}),
          operation<like_neighbours>(
              "like_neighbours(layer, ways)", 3,
              "For each cell, how many neighbours have its colour.",
              "counts: for each cell of {layer}, how many of its neighbours {ways} have its colour",
              {{6, "pmf", "like_neighbours(I, $near)", Step::kNumbers}}),
          operation<run_lengths>("run_lengths(layer, ways)", 4,
                                 "For each cell, the longest line of its colour through it.",
                                 "lengths: for each cell of {layer}, the length of the longest "
                                 "line of its colour through it {ways}",
                                 {{7, "pm", "run_lengths(I, $axes)", Step::kNumbers}}),
          operation<sightings>("sightings(layer, ways)", 6,
                               "For each place, in how many of the ways a ray reaches it.",
                               "counts: for each place, how many lines drawn {ways} from the cells "
                               "of {layer} reach it",
                               {{6, "pm", "sightings(I, $axes)", Step::kNumbers}}),
          operation<line_counts>(
              "line_counts(layer, ways)", 3,
              "For each place, how many cells the lines through it hold.",
              "counts: for each place, how many cells of {layer} lie in line with it {ways}",
              {{7, "pm", "line_counts(I, $axes)", Step::kNumbers}}),
          operation<distances>("distances(layer, ways, period)", 10,
                               "For each place, the steps from the nearest cell, modulo the period "
                               "unless that is 0.",
                               "steps: for each place, the steps {ways} from the nearest cell of "
                               "{layer}{period|0=|, modulo #}",
                               {{6, "pm", "distances(I, $near, 0)", Step::kNumbers},
                                {8, "pm", "distances(I, $near, $factor)", Step::kNumbers},
                                {9, "pm", "distances(I, $way, 0)", Step::kNumbers}}),
          operation<at_least>("at_least(numbers, least)", 1, "The cells with at least that number.",
                              "high_places: the places where {numbers} is at least {least:number}",
                              {{5, "n", "at_least(I, $factor)"}}),
          operation<odd_numbers>("odd_numbers(numbers)", 1, "The cells with an odd number.",
                                 "odd_places: the places where {numbers} is odd"),
          operation<highest>("highest(numbers)", 1, "The cells with the largest number.",
                             "peaks: the places where {numbers} is highest",
                             {{3, "n", "highest(I)"}}),
          operation<lowest>("lowest(numbers)", 1, "The cells with the smallest number.",
                            "troughs: the places where {numbers} is lowest",
                            {{3, "n", "lowest(I)"}}),
      }};
}

}  // namespace arcbatt::ops
