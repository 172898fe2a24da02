// Taking layers from a grid, and putting them together again.

#include "ops/layers.hpp"

#include <numeric>

#include "ops/objects.hpp"
#include "ops/table.hpp"

namespace arcbatt::ops {
namespace {

template <class Change>
Grid each_cell(const Grid& layer, Change change) {
  Grid result = layer;
  for (Colour& cell : result.cells) cell = change(cell);
  return result;
}

template <class Join>
Grid each_pair(const Grid& a, const Grid& b, Join join) {
  if (!same_shape(a, b)) return {};
  Grid result = a;
  std::ranges::transform(a.cells, b.cells, result.cells.begin(), join);
  return result;
}

Colour ranked_colour(const Grid& layer, int rank) {
  const Census census(layer);
  std::array<Colour, kColours> order{};
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](Colour c) { return std::pair(-census.counts[c], c); });
  const int count = census.colours();
  if (rank < 0) rank += count;
  return rank >= 0 && rank < count ? order[rank] : kClear;
}

Grid only_rank(const Grid& layer, int rank) { return only(layer, ranked_colour(layer, rank)); }
Grid without_rank(const Grid& layer, int rank) {
  return without(layer, ranked_colour(layer, rank));
}
Grid wash(const Grid& layer, const Grid& source) {
  return blank_like(layer, Census(source).commonest());
}

Grid agreement(const Grid& a, const Grid& b) {
  return each_pair(a, b, [](Colour x, Colour y) { return x == y ? x : kClear; });
}
Grid disagreement(const Grid& a, const Grid& b) {
  return each_pair(a, b, [](Colour x, Colour y) { return x != y ? x : kClear; });
}

Grid swap_ranks(const Grid& layer) {
  const Census census(layer);
  const int count = census.colours();
  std::array<Colour, kColours> map{};
  for (int rank = 0; rank < count; ++rank) {
    map[ranked_colour(layer, rank)] = ranked_colour(layer, count - 1 - rank);
  }
  return each_cell(layer, [&](Colour cell) { return cell == kClear ? cell : map[cell]; });
}

}  // namespace

Grid only(const Grid& layer, Colour colour) {
  return each_cell(layer, [=](Colour cell) { return cell == colour ? cell : kClear; });
}
Grid without(const Grid& layer, Colour colour) {
  return each_cell(layer, [=](Colour cell) { return cell == colour ? kClear : cell; });
}
Grid foreground(const Grid& layer) { return without(layer, Census(layer).commonest()); }
Grid tint(const Grid& layer, Colour colour) {
  return each_cell(layer, [=](Colour cell) { return cell == kClear ? kClear : colour; });
}
Grid negative(const Grid& layer) {
  const Colour ink = std::max<Colour>(Census(layer).commonest(), 0);
  return each_cell(layer, [=](Colour cell) { return cell == kClear ? ink : kClear; });
}
Grid overlay(const Grid& base, const Grid& layer) {
  return each_pair(base, layer, [](Colour low, Colour top) { return top == kClear ? low : top; });
}
Grid within(const Grid& layer, const Grid& mask) {
  return each_pair(layer, mask, [](Colour cell, Colour m) { return m == kClear ? kClear : cell; });
}
Grid outside(const Grid& layer, const Grid& mask) {
  return each_pair(layer, mask, [](Colour cell, Colour m) { return m == kClear ? cell : kClear; });
}
Grid flatten(const Grid& layer, Colour colour) {
  return each_cell(layer, [=](Colour cell) { return cell == kClear ? colour : cell; });
}

Family layers_family() {
  const auto reading = [](std::string_view name, Reading value, std::string_view help) {
    return Constant{name, static_cast<int>(value), help};
  };
  return {
      "Layers",
      {
          operation<only>("only(layer, colour)", 1, "The cells of one colour.",
                          "{colour:cell}_cells: the {colour:cell} cells of {layer}",
                          {{5, "m", "only(I, $colour)"},
                           {7, "f", "only(I, $colour)"},
                           {5, "n", "only(I, $small)"}}),
          operation<without>(
              "without(layer, colour)", 1, "The cells of every other colour.",
              "non_{colour:cell}_cells: the cells of {layer} that are not {colour:cell}",
              {{5, "m", "without(I, $colour)"}, {6, "f", "without(I, $colour)"}}),
          operation<foreground>(
              "foreground(layer)", 1, "All but the commonest colour.",
              "figures: the cells of {layer} but for its background, the commonest colour",
              {{4, "f", "foreground(I)"}}),
          operation<only_rank>("only_rank(layer, rank)", 1,
                               "The cells of the commonest colour for 0, the rarest for -1, and "
                               "so on.",
                               "{rank|0=commonest|-1=rarest|ranked}_cells: the cells of {layer} "
                               "that have its {rank:rank} colour",
                               {{6, "m", "only_rank(I, $rank)"}}),
          operation<without_rank>(
              "without_rank(layer, rank)", 1, "The cells that only_rank omits.",
              "other_cells: the cells of {layer} but for those of its {rank:rank} colour",
              {{6, "m", "without_rank(I, $rank)"}}),
          operation<tint>(
              "tint(layer, colour)", 1, "The same cells, all in one colour.",
              "{colour}_{layer:noun}: {layer}, with every cell {colour|-1=made clear|coloured #}"),
          operation<negative>(
              "negative(layer)", 1, "The clear cells, in the layer's commonest colour.",
              "empty_places: the places that {layer} leaves clear, in its commonest colour",
              {{4, "pm", "negative(I)"}}),
          operation<wash>("wash(layer, source)", 1,
                          "A grid of the layer's shape, all in the source's commonest colour.",
                          "background: a plain grid of the shape of {layer}, in the commonest "
                          "colour of {source}",
                          {{3, "pm", "wash(I, I)"}, {5, "n", "wash(I, I)", Step::kNumbers}}),
          operation<swap_ranks>("swap_ranks(layer)", 2,
                                "The commonest and the rarest colour exchanged, and so on inwards.",
                                "swapped: {layer}, with its commonest and rarest colours "
                                "exchanged, and so on inwards",
                                {{6, "mf", "swap_ranks(I)"}}),
          operation<overlay>("overlay(base, layer)", 1, "The layer laid over the base.",
                             "with_{layer:noun}: {base}, with {layer} drawn on top",
                             {{5, "pm", "overlay(I, $figure)"}}),
          operation<within>(
              "within(layer, mask)", 1, "The layer where the mask is not clear.",
              "kept_{layer:noun}: the part of {layer} that lies where {mask} has cells",
              {{7, "pm", "within(wash(I, $part), I)"},
               {4, "pm", "within($figure, I)"},
               {7, "pm", "within(territories($part, ALL_WAYS), I)"}}),
          operation<outside>(
              "outside(layer, mask)", 1, "The layer where the mask is clear.",
              "other_{layer:noun}: the part of {layer} that lies where {mask} has no cells",
              {{4, "pm", "outside(I, $figure)"}, {6, "pm", "outside($figure, I)"}}),
          operation<agreement>("agreement(a, b)", 1, "The cells of a that are the same in b.",
                               "common: the cells of {a} that are the same in {b}",
                               {{6, "pmf", "agreement(I, $input)"}}),
          operation<disagreement>(
              "disagreement(a, b)", 1, "The cells of a that differ in b.",
              "changes: the cells of {a} that differ in {b}",
              {{6, "pmf", "disagreement(I, $input)"}, {7, "pmf", "disagreement($input, I)"}}),
          operation<flatten>("flatten(layer, colour)", 1, "The layer with no cell left clear.",
                             "picture: {layer} on a background of {colour}"),
      },
      {
          {"CLEAR", kClear, "The colour of a cell that a layer leaves out."},
          reading("BY_SIDES", Reading::kSides, "Readings: one-colour object (joined by sides)."),
          reading("BY_CORNERS", Reading::kCorners,
                  "One-colour object (joined by sides or corners)."),
          reading("MIXED_BY_SIDES", Reading::kMixedSides,
                  "Object (of any colours, joined by sides)."),
          reading("MIXED_BY_CORNERS", Reading::kMixedCorners,
                  "Object (of any colours, joined by sides or corners)."),
          reading("BY_COLOUR", Reading::kByColour, "Colour (all its cells as one object)."),
          reading("BY_NEARNESS", Reading::kNearby,
                  "Cluster (of any colours, with gaps of at most one cell)."),
          reading("BY_ROW", Reading::kRows, "Row."),
          reading("BY_COLUMN", Reading::kColumns, "Column."),
          reading("AS_WHOLE", Reading::kWhole, "The whole (all cells as one object)."),
          reading("BY_CELL", Reading::kCells, "Cell."),
      }};
}

}  // namespace arcbatt::ops
