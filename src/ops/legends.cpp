// Exchanging colours as a legend says, or among those of an object.

#include "ops/legends.hpp"

#include <utility>

#include "ops/objects.hpp"
#include "ops/table.hpp"

namespace arcbatt::ops {
namespace {

using ColourMap = std::array<Colour, kColours>;

/// From the rim of its box inwards, and then in reading order.
std::vector<Colour> colours_inwards(const Grid& layer, const Object& object) {
  const Box& box = object.box;
  std::vector<std::pair<int, Offset>> places;
  for (const Offset p : object.places) {
    places.emplace_back(
        std::min({p.i - box.top, box.bottom() - p.i, p.j - box.left, box.right() - p.j}), p);
  }
  std::sort(places.begin(), places.end());
  std::vector<Colour> colours;
  for (const auto& [ring, place] : places) {
    if (std::ranges::count(colours, at(layer, place)) == 0) colours.push_back(at(layer, place));
  }
  return colours;
}

/// `source(position, count)` is the position of the colour that takes the place of another.
template <class Source>
Grid permute_colours(const Grid& layer, Reading reading, Source source) {
  Grid result = layer;
  for (const Object& object : Objects(layer, reading)) {
    const std::vector<Colour> colours = colours_inwards(layer, object);
    const int count = static_cast<int>(colours.size());
    ColourMap map{};
    for (int n = 0; n < count; ++n) map[colours[n]] = colours[source(n, count)];
    for (const Offset place : object.places) at(result, place) = map[at(layer, place)];
  }
  return result;
}

Grid reverse_colours(const Grid& layer, Reading reading) {
  return permute_colours(layer, reading, [](int n, int count) { return count - 1 - n; });
}

Grid cycle_colours(const Grid& layer, Reading reading, int steps) {
  return permute_colours(layer, reading,
                         [=](int n, int count) { return ((n + steps) % count + count) % count; });
}

Grid usual_cells(const Grid& layer, Reading reading) {
  Grid result = blank_like(layer);
  for (const Object& object : Objects(layer, reading)) {
    const Colour usual = census_of(layer, object).commonest();
    for (const Offset place : object.places) {
      if (at(layer, place) == usual) at(result, place) = usual;
    }
  }
  return result;
}

}  // namespace

Grid by_legend(const Grid& layer, const Grid& legend, Offset step) {
  ColourMap map{};
  map.fill(kClear);
  for_each_cell(legend, [&](Offset place, Colour colour) {
    const Colour next = peek(legend, place + step);
    if (map[colour] == kClear && next != colour) map[colour] = next;
  });
  Grid result = layer;
  for (Colour& cell : result.cells) cell = cell == kClear ? kClear : map[cell];
  return result;
}

Family legends_family() {
  return {"Exchanging colours",
          {
              operation<by_legend>("by_legend(layer, legend, step)", 2,
                                   "Each cell in the colour that lies one step from its own in the "
                                   "legend, or else clear.",
                                   "recoloured: each cell of {layer}, in the colour that lies "
                                   "{step:move} from its own colour in {legend}, or else clear"),
              operation<reverse_colours>("reverse_colours(layer, reading)", 10,
                                         "Each object with its outermost and innermost colours "
                                         "exchanged, and so on.",
                                         "swapped: each {reading} of {layer}, with the order of "
                                         "its colours reversed from outermost to innermost"),
              operation<cycle_colours>("cycle_colours(layer, reading, steps)", 10,
                                       "Each object with its colours moved outwards by so many.",
                                       "cycled: each {reading} of {layer}, with its colours moved "
                                       "outwards in a cycle by {steps}"),
              operation<usual_cells>(
                  "usual_cells(layer, reading)", 5,
                  "The cells that have their object's commonest colour.",
                  "bodies: the cells of each {reading} of {layer} that have its commonest colour"),
          }};
}

}  // namespace arcbatt::ops
