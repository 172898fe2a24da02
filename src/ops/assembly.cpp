// Laying objects out in rows, tables and piles.

#include "ops/assembly.hpp"

#include <numeric>

#include "ops/layers.hpp"
#include "ops/scores.hpp"

namespace arcbatt::ops {
namespace {

/// Piece `n` goes to row and column `slots[n]`. Each is as large as its largest piece, and one
/// with no piece takes no room.
Grid fill_slots(const Pieces& pieces, const std::vector<Offset>& slots, const Plan& plan) {
  std::vector<Offset> sizes(pieces.size() + 3);
  for (std::size_t n = 0; n < pieces.size(); ++n) {
    sizes[slots[n].i].i = std::max(sizes[slots[n].i].i, pieces[n]->cells.height);
    sizes[slots[n].j].j = std::max(sizes[slots[n].j].j, pieces[n]->cells.width);
  }
  std::vector<Offset> starts;
  starts.reserve(sizes.size());
  Offset end;
  for (const Offset size : sizes) {
    starts.push_back(end);
    end = end + Offset{size.i > 0 ? size.i + plan.gap : 0, size.j > 0 ? size.j + plan.gap : 0};
  }
  if (!is_allowed_shape(end.i - plan.gap, end.j - plan.gap)) return {};
  Grid result = blank(end.i - plan.gap, end.j - plan.gap);
  const auto place_each = [&](auto layer_of) {
    for (std::size_t n = 0; n < pieces.size(); ++n) {
      const auto [row, column] = slots[n];
      const Grid& cells = pieces[n]->cells;
      const Offset slack = Offset{sizes[row].i, sizes[column].j} - shape_of(cells);
      draw(result, Offset{starts[row].i, starts[column].j} + anchored(slack, plan.anchor),
           layer_of(cells));
    }
  };
  place_each([](const Grid& cells) -> const Grid& { return cells; });
  if (plan.layout == Layout::kMarksOnTop) place_each(foreground);
  return result;
}

/// Numbers the rows or columns that the pieces form. A piece opens a new one if its middle lies
/// past the end of a piece in the last.
std::vector<int> bands_of(const Pieces& pieces, bool is_rows) {
  std::vector<int> middles;
  for (const Piece* piece : pieces) {
    const Box& box = piece->box;
    middles.push_back(is_rows ? box.top + box.bottom() : box.left + box.right());
  }
  std::vector<int> bands(pieces.size());
  int band = -1;
  int end = -1;
  for (const int n : order_by(middles, false)) {
    const int own_end = 2 * (is_rows ? pieces[n]->box.bottom() : pieces[n]->box.right());
    const bool opens = middles[n] > end;
    end = opens ? own_end : std::min(end, own_end);
    bands[n] = band += opens ? 1 : 0;
  }
  return bands;
}

std::vector<Offset> slots_as_they_lie(const Pieces& pieces) {
  Box spread;
  for (const Piece* piece : pieces) {
    const Box& box = piece->box;
    spread.include({box.top + box.bottom(), box.left + box.right()});
  }
  const bool is_column = spread.height > spread.width;
  std::vector<int> starts;
  for (const Piece* piece : pieces) starts.push_back(is_column ? piece->box.top : piece->box.left);
  std::vector<Offset> slots(pieces.size());
  int next = 0;
  for (const int n : order_by(starts, false)) (is_column ? slots[n].i : slots[n].j) = next++;
  return slots;
}

std::vector<Offset> slots_by_compass(const Pieces& pieces) {
  Census census;
  for (const Piece* piece : pieces) {
    for (const Colour colour : piece->cells.cells) census.add(colour);
  }
  const bool has_marks = std::ranges::any_of(
      pieces, [](const Piece* one) { return Census(one->cells).colours() > 1; });
  const Colour plain = has_marks ? census.commonest() : kClear;
  std::vector<Offset> slots;
  for (const Piece* piece : pieces) {
    Offset lean;
    for_each_cell(piece->cells, [&](Offset place, Colour colour) {
      if (colour != plain) lean = lean + place * 2 + Offset{1, 1} - shape_of(piece->cells);
    });
    slots.push_back({1 + std::clamp(lean.i, -1, 1), 1 + std::clamp(lean.j, -1, 1)});
  }
  return slots;
}

std::vector<Offset> slots_for(const Pieces& pieces, Layout layout) {
  if (layout == Layout::kAsTheyLie) return slots_as_they_lie(pieces);
  if (layout == Layout::kCompass) return slots_by_compass(pieces);
  std::vector<Offset> slots(pieces.size());
  if (layout == Layout::kTable) {
    std::ranges::transform(bands_of(pieces, true), bands_of(pieces, false), slots.begin(),
                           [](int row, int column) {
                             return Offset{row, column};
                           });
  } else if (layout <= Layout::kColumn) {
    int next = 0;
    for (Offset& slot : slots) (layout == Layout::kRow ? slot.j : slot.i) = next++;
  }
  return slots;
}

Pieces largest_first(const Pieces& pieces) {
  std::vector<int> areas;
  for (const Piece* piece : pieces) areas.push_back(piece->box.area());
  Pieces sorted;
  for (const int n : order_by(areas, true)) sorted.push_back(pieces[n]);
  return sorted;
}

template <class Cut>
Grid assemble_objects(const Objects& objects, const Numbers& scores, const std::vector<int>& plan,
                      Cut cut) {
  if (plan.size() != 4 || objects.size() > kMostPieces || std::ranges::min(plan) < 0 ||
      plan[0] >= static_cast<int>(Layout::kEnd) || plan[1] >= static_cast<int>(Anchor::kEnd)) {
    return {};
  }
  std::vector<Piece> all;
  for (const Object& object : objects) all.push_back({cut(object), object.box});
  Pieces pieces;
  for (const int n : order_by(read_scores(objects, scores), plan[3] != 0)) {
    pieces.push_back(&all[n]);
  }
  return assemble(pieces, {static_cast<Layout>(plan[0]), static_cast<Anchor>(plan[1]), plan[2]});
}

Grid lay_out(const Grid& layer, Reading reading, const Numbers& scores,
             const std::vector<int>& plan) {
  return assemble_objects(Objects(layer, reading), scores, plan,
                          [&](const Object& object) { return cut_out(layer, object); });
}

Grid lay_out_boxes(const Grid& layer, Reading reading, const Numbers& scores,
                   const std::vector<int>& plan) {
  return assemble_objects(Objects(layer, reading), scores, plan,
                          [&](const Object& object) { return solid_box(layer, object); });
}

Grid lay_out_dots(const Grid& layer, Reading reading, const std::vector<Numbers>& maps,
                  const std::vector<int>& plan) {
  return assemble_objects(Objects(layer, reading), maps.back(), plan, [&](const Object& object) {
    const Colour colour = peek(maps[0], object.places[0]);
    return blank(1, 1, colour >= 0 && colour < kColours ? colour : kClear);
  });
}

Grid lay_out_bars(const Grid& layer, Reading reading, const std::vector<Numbers>& maps,
                  int is_falling) {
  const Objects objects(layer, reading);
  std::vector<int> colours;
  std::vector<int> sorted_heights;
  for (const int n : order_by(read_scores(objects, maps.back()), is_falling != 0)) {
    colours.push_back(census_of(layer, objects[n]).commonest());
    sorted_heights.push_back(peek(maps[0], objects[n].places[0]));
  }
  return bar_chart(colours, sorted_heights);
}

}  // namespace

Grid assemble(const Pieces& pieces, const Plan& plan) {
  if (pieces.empty()) return {};
  switch (plan.layout) {
    case Layout::kLinked: return link_pieces(largest_first(pieces), false);
    case Layout::kAbutting: return link_pieces(largest_first(pieces), true);
    case Layout::kJigsaw: return solve_jigsaw(largest_first(pieces), false);
    case Layout::kTurnedJigsaw: return solve_jigsaw(largest_first(pieces), true);
    case Layout::kPlugged: return plug_gaps(largest_first(pieces), false);
    case Layout::kTurnedPlugged: return plug_gaps(largest_first(pieces), true);
    default: return fill_slots(pieces, slots_for(pieces, plan.layout), plan);
  }
}

std::vector<int> order_by(const std::vector<int>& scores, bool is_falling) {
  std::vector<int> order(scores.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {},
                    [&](int n) { return std::pair(is_falling ? -scores[n] : scores[n], n); });
  return order;
}

Grid solid_box(const Grid& layer, const Object& object) {
  return blank(object.box.height, object.box.width, census_of(layer, object).commonest());
}

Grid count_colours(const Grid& layer, Reading reading, const std::vector<int>& colours) {
  Census census;
  for (const Object& object : Objects(layer, reading))
    census.add(census_of(layer, object).commonest());
  std::vector<int> heights;
  heights.reserve(colours.size());
  for (const int colour : colours) {
    heights.push_back(colour >= 0 && colour < kColours ? census.counts[colour] : 0);
  }
  return bar_chart(colours, heights);
}

Grid bar_chart(const std::vector<int>& colours, const std::vector<int>& heights) {
  const int width = static_cast<int>(colours.size());
  if (width == 0 || !is_allowed_shape(std::ranges::max(heights), width)) return {};
  Grid chart = blank(std::ranges::max(heights), width);
  for_each_place(chart, [&](Offset place) {
    if (chart.height - place.i > heights[place.j]) return;
    at(chart, place) = static_cast<Colour>(colours[place.j]);
  });
  return chart;
}

Family assembly_family() {
  return {
      "Assembly",
      {
          operation<lay_out>("lay_out(layer, reading, scores, plan)", 20,
                             "The objects, cut out and put together in the order of their "
                             "scores. The plan is (layout, anchor, gap, 1 for falling order).",
                             "assembled: each {reading} of {layer}, cut out and put together "
                             "{plan:layout}{scores:order}"),
          operation<lay_out_boxes>(
              "lay_out_boxes(layer, reading, scores, plan)", 20,
              "The same with each object's box, filled with its commonest colour.",
              "assembled: a solid box for each {reading} of {layer}, in its commonest colour, put "
              "together {plan:layout}{scores:order}"),
          operation<lay_out_dots>("lay_out_dots(layer, reading, maps, plan)", 20,
                                  "The same with a cell for each object. The first score map "
                                  "gives its colour, and the last its place in the order.",
                                  "dots: one cell for each {reading} of {layer}, in the colour "
                                  "that {maps.0} gives it, put together {plan:layout}{maps:order}"),
          operation<lay_out_bars>(
              "lay_out_bars(layer, reading, maps, is_falling)", 6,
              "A bar chart, with a column in each object's colour. The "
              "first score map gives its height, and the last its place.",
              "chart: a bar chart with a column for each {reading} of {layer}, in its colour and "
              "as high as {maps.0} gives, {is_falling|0=rising|falling}{maps:order}"),
          operation<count_colours>(
              "count_colours(layer, reading, colours)", 10,
              "A bar chart of how many objects have each of these colours.",
              "chart: a bar chart, standing on its bottom edge, of how often a {reading} of "
              "{layer} has each of these colours: {colours:colours}"),
      },
      constants_of({kLayoutWords, kAnchorWords})};
}

}  // namespace arcbatt::ops
