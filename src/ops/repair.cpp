// Finding what hides a pattern, and repairing it a region at a time.

#include "ops/repair.hpp"

#include "ops/blending.hpp"
#include "ops/layers.hpp"
#include "ops/table.hpp"

namespace arcbatt::ops {
namespace {

template <class Repair>
Grid each_box(const Grid& layer, const Grid& regions, Reading reading, Repair repair) {
  if (!same_shape(layer, regions)) return {};
  Grid result = layer;
  // Nested boxes could otherwise cost as much as a whole layer each.
  int cells_left = 3 * layer.height * layer.width;
  for (const Object& object : Objects(regions, reading)) {
    if (object.box.area() < 3) continue;
    if ((cells_left -= object.box.area()) < 0) return {};
    draw(result, object.box.corner(), repair(part(layer, object.box)));
  }
  return result;
}

/// The largest rectangle of one colour that is at least two cells each way.
Box largest_plain_box(const Grid& layer) {
  Box best;
  std::vector<int> heights(layer.width);
  for_each_place(layer, [&](Offset place) {
    const Colour colour = at(layer, place);
    heights[place.j] = peek(layer, place + kSteps[0]) == colour ? heights[place.j] + 1 : 1;
    int height = colour == kClear ? 0 : heights[place.j];
    for (int j = place.j - 1; j >= 0 && at(layer, {place.i, j}) == colour; --j) {
      height = std::min(height, heights[j]);
      if (height < 2) break;
      const Box box{place.i - height + 1, j, height, place.j - j + 1};
      if (box.area() > best.area()) best = box;
    }
  });
  return best;
}

Grid inside(const Grid& layer, const Box& box) {
  Grid result = blank_like(layer);
  draw(result, box.corner(), part(layer, box));
  return result;
}

/// The cells that lie in a square of one colour.
Grid plain_squares(const Grid& layer, int side) {
  Grid result = blank_like(layer);
  for_each_cell(layer, [&](Offset corner, Colour colour) {
    const Box box{corner.i, corner.j, side, side};
    bool is_plain = true;
    for_each_place(box, [&](Offset place) { is_plain = is_plain && peek(layer, place) == colour; });
    if (is_plain) for_each_place(box, [&](Offset place) { at(result, place) = colour; });
  });
  return result;
}

Grid solid_colours(const Grid& layer) {
  Grid result = plain_squares(layer, 2);
  const Census all(layer), solid(result);
  for (Colour& cell : result.cells) {
    if (cell != kClear && solid.counts[cell] != all.counts[cell]) cell = kClear;
  }
  return result;
}

Grid bare_margin(const Grid& grid, Blot blot, Colour colour) {
  Box box = bounds(colour == kClear ? foreground(grid) : without(grid, colour));
  if (blot == Blot::kBareRows) box = {box.top, 0, box.height, grid.width};
  if (blot == Blot::kBareColumns) box = {0, box.left, grid.height, box.width};
  return outside(grid, inside(grid, box));
}

}  // namespace

Grid mend_each(const Grid& layer, Mending mending, const Grid& regions, Reading reading) {
  return each_box(layer, regions, reading, [&](const Grid& box) { return mend(box, mending); });
}

Grid outvote_each(const Grid& layer, Ballot ballot, const Grid& regions, Reading reading) {
  return each_box(layer, regions, reading, [&](const Grid& box) { return outvote(box, ballot); });
}

Grid blots(const Grid& grid, Blot blot, Colour colour) {
  const Grid layer = colour == kClear ? grid : only(grid, colour);
  switch (blot) {
    case Blot::kLargest: return inside(layer, largest_plain_box(layer));
    case Blot::kLargestColour: return only(layer, at(layer, largest_plain_box(layer).corner()));
    case Blot::kSolidColours: return solid_colours(layer);
    case Blot::kSquares: return plain_squares(layer, 3);
    case Blot::kLastColour: return only(layer, layer.cells.back());
    case Blot::kInsideRim: return inside(layer, bounds(without(grid, grid.cells[0])));
    default: return bare_margin(grid, blot, colour);
  }
}

Family repair_family() {
  const auto name = [](std::string_view text, auto value, std::string_view help) {
    return Constant{text, static_cast<int>(value), help};
  };
  return {
      "Repairing patterns",
      {
          operation<mend>("mend(layer, mending)", 1000,
                          "The clear cells filled, as far as they can be, from the regularities "
                          "that every other cell obeys. At most 64 a side.",
                          "mended: {layer}, with its clear cells filled in so that its pattern "
                          "goes on, {mending:FROM_ANYTHING}"),
          operation<outvote>("outvote(layer, ballot)", 600,
                             "Each cell in the commonest colour of those that should be like it. "
                             "At most 64 a side.",
                             "cleaned: {layer}, with each cell in the commonest colour among "
                             "{ballot:AMONG_MIRRORS}"),
          operation<mend_each>(
              "mend_each(layer, mending, regions, reading)", 500,
              "As mend, within the box of each object of the regions.",
              "mended: {layer}, with its clear cells filled in {mending:FROM_ANYTHING}, within the "
              "bounding box of each {reading} of {regions}"),
          operation<outvote_each>(
              "outvote_each(layer, ballot, regions, reading)", 300,
              "As outvote, within the box of each object of the regions.",
              "cleaned: {layer}, with each cell in the commonest colour among "
              "{ballot:AMONG_MIRRORS}, within the bounding box of each {reading} of {regions}"),
          operation<blots>("blots(grid, blot, colour)", 8,
                           "The cells that seem to hide a pattern: of one colour, or any for "
                           "CLEAR.",
                           "hidden_cells: {blot:PLAIN_BOX} in {grid}{colour|-1=|, for #}"),
          operation<blend>("blend(layer, old, key, recipe)", 10,
                           "The layer recoloured by rows of (key, value). A value is a colour, or "
                           "from NEW_CELL to OLD_RAREST.",
                           "recoloured: {layer}, recoloured: {recipe:blend}"),
      },
      {
          name("FROM_ANYTHING", Mending::kAny,
               "Mendings: from every turn, mirror and shift that holds, and then from like "
               "surroundings."),
          name("FROM_PLAINEST", Mending::kPlain, "From the best attested turn, mirror or shift."),
          name("FROM_MIRRORS", Mending::kMirrors, "From its turns and mirrors, about any centre."),
          name("FROM_SHIFTS", Mending::kShifts, "From the shifts under which it repeats."),
          name("FROM_TILE", Mending::kTile, "From the smallest tile that gives every cell."),
          name("FROM_BRICKS", Mending::kBricks,
               "From the smallest tile, where each row of copies may start further right."),
          name("FROM_TWIN_LINES", Mending::kTwins, "From the rows and columns that match."),
          name("FROM_CONTEXT", Mending::kLocal,
               "From the place with the most similar surroundings."),
          name("AMONG_MIRRORS", Ballot::kMirrors,
               "Ballots: its images under the turns and mirrors that nearly hold."),
          name("AMONG_PERIODS", Ballot::kPeriods, "The cells a whole period away."),
          name("AMONG_CENTRED", Ballot::kCentre,
               "Its images under turns and mirrors about the centre."),
          name("AMONG_RINGS", Ballot::kRings, "The cells equally far from the border."),
          name("AMONG_BANDS", Ballot::kBands,
               "The cells of its row or its column, whichever agree better."),
          name("AMONG_TWIN_LINES", Ballot::kTwins,
               "The cells whose rows and columns nearly match its own."),
          name("PLAIN_BOX", Blot::kLargest, "Blots: the largest rectangle of one colour."),
          name("PLAIN_BOX_COLOUR", Blot::kLargestColour,
               "All cells of the colour of the largest plain rectangle."),
          name("SOLID_COLOURS", Blot::kSolidColours,
               "The cells of the colours that are nowhere thin."),
          name("PLAIN_SQUARES", Blot::kSquares, "The 3 by 3 squares of one colour."),
          name("LAST_COLOUR", Blot::kLastColour, "All cells of the bottom right corner's colour."),
          name("BARE_ROWS", Blot::kBareRows, "The rows of background above and below the rest."),
          name("BARE_COLUMNS", Blot::kBareColumns, "The columns of background at either side."),
          name("BARE_RIM", Blot::kBareRim, "The rows and columns of background round the rest."),
          name("INSIDE_RIM", Blot::kInsideRim,
               "The box round the cells that lack the top left corner's colour."),
          name("BLEND_CHANGE", BlendKey::kChange,
               "A key for blend: 2 for a changed cell, plus 1 unless it has the old commonest "
               "colour."),
          name("BLEND_INK", BlendKey::kOldInk,
               "1 unless the old cell has the old commonest colour."),
          name("BLEND_NEW", BlendKey::kNewColour, "20 for a changed cell, plus its colour."),
          name("BLEND_OLD", BlendKey::kOldColour, "20 for a changed cell, plus its old colour."),
      }};
}

}  // namespace arcbatt::ops
