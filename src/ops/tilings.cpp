// Building a larger picture from copies of a smaller one.

#include "ops/tilings.hpp"

#include "ops/layers.hpp"
#include "ops/objects.hpp"
#include "ops/table.hpp"

namespace arcbatt::ops {
namespace {

int rank_of(const Census& census, Colour colour) {
  if (colour == kClear) return kColours;
  return static_cast<int>(std::ranges::count_if(
      census.counts, [&](int count) { return count > census.counts[colour]; }));
}

/// Where a position beyond the side takes its cell from.
int folded(int position, int side, Edging edging) {
  const auto modulo = [&](int period) { return (position % period + period) % period; };
  switch (edging) {
    case Edging::kSmear:
    case Edging::kSides: return std::clamp(position, 0, side - 1);
    case Edging::kWrap: return modulo(side);
    case Edging::kMirror: return std::min(modulo(2 * side), 2 * side - 1 - modulo(2 * side));
    case Edging::kBounce:
      return side == 1 ? 0 : std::min(modulo(2 * side - 2), 2 * side - 2 - modulo(2 * side - 2));
    default: return position;
  }
}

Grid space_out(const Grid& grid, const Grid& tile, Offset spacing, Colour colour) {
  const int gap = spacing.i, border = spacing.j;
  const int rows = grid.height / tile.height, columns = grid.width / tile.width;
  const int height = rows * (tile.height + gap) - gap + 2 * border;
  const int width = columns * (tile.width + gap) - gap + 2 * border;
  if (!is_allowed_shape(height, width)) return {};
  Grid result = blank(height, width, colour);
  for_each_cell(grid, [&](Offset place, Colour cell) {
    const Offset block{place.i / tile.height, place.j / tile.width};
    draw(result, place + block * gap + Offset{border, border}, cell);
  });
  return result;
}

Grid gather_cells(const Grid& grid, const Numbers& rows, const Numbers& columns) {
  if (!same_shape(rows, columns) || !is_allowed_shape(rows.height, rows.width)) return {};
  Grid result = blank_like(rows);
  for_each_place(result, [&](Offset place) {
    const Offset from{at(rows, place), at(columns, place)};
    const bool is_colour = from.i < 0 && from.j >= 0 && from.j < kColours;
    at(result, place) = is_colour ? static_cast<Colour>(from.j) : peek(grid, from);
  });
  return result;
}

int count_in(const Grid& layer, PlanCount count) {
  const Census census(layer);
  if (census.cells() == 0) return 0;
  switch (count) {
    case PlanCount::kInkColours: return census.colours() - int{census.counts[0] > 0};
    case PlanCount::kColourCount: return census.colours();
    case PlanCount::kInkCells: return census.cells() - census.counts[0];
    case PlanCount::kBlackCells: return census.counts[0];
    case PlanCount::kForegroundCells: return census.cells() - census.counts[census.commonest()];
    case PlanCount::kCommonestCells: return census.counts[census.commonest()];
    case PlanCount::kRarestCells: return census.counts[census.rarest()];
    case PlanCount::kObjects: return Objects(foreground(layer), Reading::kCorners).size();
    default: return 0;
  }
}

Grid counted_plan(const Grid& layer, PlanCount side, Offset shape, PlanCount marked) {
  const int count = count_in(layer, side);
  const auto length = [&](int given) { return given > 0 ? given : count - given; };
  if (!is_allowed_shape(length(shape.i), length(shape.j))) return {};
  Grid plan = blank(length(shape.i), length(shape.j), 0);
  std::fill_n(plan.cells.begin(), std::min(count_in(layer, marked), plan.height * plan.width), 1);
  return plan;
}

Grid add_margins(const Grid& layer, const Numbers& margins, Edging edging) {
  if (margins.height != 4 || margins.width != 2) return {};
  const auto margin = [&](int n) {
    return at(margins, {n, 0}) * (n < 2 ? layer.height : layer.width) + at(margins, {n, 1});
  };
  const int height = margin(0) + layer.height + margin(1);
  const int width = margin(2) + layer.width + margin(3);
  return with_edges(layer, {-margin(0), -margin(2), height, width}, edging);
}

Grid turn_layer(const Grid& layer, int turn) { return turned(layer, turn & 7); }

}  // namespace

Grid cell_keys(const Grid& layer, CellKey key) {
  const Census census(layer);
  const Colour chosen = key == CellKey::kIsCommonest ? census.commonest()
                        : key == CellKey::kIsRarest  ? census.rarest()
                                                     : main_ink(census, 0);
  const auto key_at = [&](Offset place) -> int {
    const auto [i, j] = place;
    const Colour colour = at(layer, place);
    switch (key) {
      case CellKey::kIsInk: return int{colour > 0};
      case CellKey::kIsCommonest:
      case CellKey::kIsRarest:
      case CellKey::kIsMainInk: return int{colour == chosen};
      case CellKey::kColour: return colour == kClear ? kColours : colour;
      case CellKey::kRank: return rank_of(census, colour);
      case CellKey::kPlace: return std::min(i * layer.width + j, 127);
      case CellKey::kChequer: return (i + j) % 2;
      case CellKey::kParities: return i % 2 * 2 + j % 2;
      case CellKey::kEdges: return third_of(i, layer.height) * 3 + third_of(j, layer.width);
      case CellKey::kDiagonals: return int{i == j} + 2 * int{i + j == layer.width - 1};
      default: return 0;
    }
  };
  Grid keys = layer;
  for_each_place(layer,
                 [&](Offset place) { at(keys, place) = static_cast<Colour>(key_at(place)); });
  return keys;
}

TileSource::TileSource(const Grid& plan, const Grid& tile, CellKey tile_key)
    : by_plan_(tile_key == CellKey::kLikePlan) {
  const Grid keys = cell_keys(tile, tile_key);
  for (int turn = 0; turn < kTurns; ++turn) {
    tiles_[turn] = turned(tile, turn);
    keys_[turn] = turned(keys, turn);
  }
  const Census tiled(tile), planned(plan);
  roles_ = {kClear,
            kClear,
            kClear,
            tiled.commonest(),
            main_ink(tiled, tiled.commonest()),
            main_ink(tiled, 0),
            tiled.rarest(),
            planned.commonest(),
            main_ink(planned, 0),
            planned.rarest()};
}

Grid weave(const Grid& plan, const Grid& tile, Offset keys, const Numbers& recipe) {
  const auto is_key = [](int key) { return key >= 0 && key < static_cast<int>(CellKey::kEnd); };
  const int height = plan.height * tile.height, width = plan.width * tile.width;
  if (!is_key(keys.i) || !is_key(keys.j) || !is_allowed_shape(height, width)) return {};
  const Grid plan_keys = cell_keys(plan, static_cast<CellKey>(keys.i));
  const TileSource tile_source(plan, tile, static_cast<CellKey>(keys.j));
  Grid result = blank(height, width);
  for_each_place(plan, [&](Offset block) {
    const auto row = recipe_for(recipe, at(plan_keys, block));
    const Offset corner{block.i * tile.height, block.j * tile.width};
    tile_source.each_cell(at(plan, block), recipe_turn(entry(row, 0, 0)),
                          [&](Offset place, int slot, const Roles& roles) {
                            at(result, corner + place) = colour_from_recipe(row, 1 + slot, roles);
                            return true;
                          });
  });
  return result;
}

Grid with_edges(const Grid& layer, const Box& box, Edging edging) {
  if (!is_allowed_shape(box.height, box.width)) return {};
  Grid result = blank(box.height, box.width);
  for_each_place(box, [&](Offset place) {
    const Offset from{folded(place.i, layer.height, edging), folded(place.j, layer.width, edging)};
    if (edging == Edging::kSides && from.i != place.i && from.j != place.j) return;
    at(result, place - box.corner()) = peek(layer, from);
  });
  return result;
}

Family tilings_family() {
  const auto name = [](std::string_view text, auto value, std::string_view help) {
    return Constant{text, static_cast<int>(value), help};
  };
  return {
      "Tilings",
      {
          operation<weave>(
              "weave(plan, tile, keys, recipe)", 30,
              "A copy of the tile for each cell of the plan. The keys class the plan's cells and "
              "the tile's. A row of the recipe is a plan's class, a turn from UNTURNED on, and a "
              "value for each class of the tile: a colour, or from TILE_CELL to PLAN_RAREST.",
              "woven: a large grid with a block of the size of {tile}, the tile, for each cell of "
              "{plan}, the plan: {recipe:weave}"),
          operation<counted_plan>(
              "counted_plan(layer, side, shape, marked)", 3,
              "A black grid of the shape, whose first cells are 1, as many as the marked count. In "
              "the shape, 0 stands for the side count, and -1 for one more.",
              "plan: a black grid whose height is {shape.0|0={side:NUMBER_NONE}|-1=one more than "
              "{side:NUMBER_NONE}|#} and whose width is {shape.1|0={side:NUMBER_NONE}|-1=one more "
              "than {side:NUMBER_NONE}|#}, with its first cells in reading order blue, as many as "
              "{marked:NUMBER_NONE}, all counted in {layer}"),
          operation<turn_layer>("turn_layer(layer, turn)", 1,
                                "As mir_rot_t, for a layer. Turn 7 is none.",
                                "turned: {layer}, {turn:FLIP_TOP_BOTTOM}"),
          operation<space_out>("space_out(grid, tile, spacing, colour)", 4,
                               "The grid's blocks of the tile's shape, set on the colour with a "
                               "(gap, border). A negative gap overlaps them.",
                               "spaced: {grid}, cut into blocks of the shape of {tile}, which are "
                               "set {spacing.0} apart within a border of {spacing.1}, on {colour}"),
          operation<add_margins>(
              "add_margins(layer, margins, edging)", 8,
              "With margins above, below, left and right, each given as (times "
              "the side, plus). A negative one cuts.",
              "extended: {layer}, with {margins:margins}; new cells {edging:EDGE_CLEAR}"),
          operation<gather_cells>(
              "gather_cells(grid, rows, columns)", 2,
              "The grid's cells at the places in two tables. Where the row is "
              "-1, the column is a colour.",
              "gathered: a grid of cells taken from fixed places of {grid}: {rows:places}"),
      },
      {
          name("KEY_NONE", CellKey::kNone, "Keys: 0 for all cells."),
          name("KEY_INK", CellKey::kIsInk, "1 unless black."),
          name("KEY_COMMONEST", CellKey::kIsCommonest, "1 for the commonest colour."),
          name("KEY_RAREST", CellKey::kIsRarest, "1 for the rarest colour."),
          name("KEY_MAIN_INK", CellKey::kIsMainInk, "1 for the commonest colour but black."),
          name("KEY_COLOUR", CellKey::kColour, "The colour."),
          name("KEY_RANK", CellKey::kRank, "How many colours are commoner."),
          name("KEY_PLACE", CellKey::kPlace, "The position in reading order."),
          name("KEY_CHEQUER", CellKey::kChequer, "0 and 1, as on a chessboard."),
          name("KEY_PARITIES", CellKey::kParities, "2 in odd rows, plus 1 in odd columns."),
          name("KEY_EDGES", CellKey::kEdges, "Corners, sides and inside: 0 to 8 in reading order."),
          name("KEY_DIAGONALS", CellKey::kDiagonals, "1 on the diagonal, plus 2 on the other."),
          name("KEY_LIKE_PLAN", CellKey::kLikePlan, "1 for the colour of the plan's cell."),
          name("NUMBER_NONE", PlanCount::kNone, "Counts: zero."),
          name("NUMBER_OF_INKS", PlanCount::kInkColours, "The number of colours but black."),
          name("NUMBER_OF_COLOURS", PlanCount::kColourCount, "The number of colours."),
          name("NUMBER_INKED", PlanCount::kInkCells, "The number of cells that are not black."),
          name("NUMBER_BLACK", PlanCount::kBlackCells, "The number of black cells."),
          name("NUMBER_FOREGROUND", PlanCount::kForegroundCells,
               "The number of cells that lack the commonest colour."),
          name("NUMBER_COMMONEST", PlanCount::kCommonestCells,
               "The number of cells of the commonest colour."),
          name("NUMBER_RAREST", PlanCount::kRarestCells,
               "The number of cells of the rarest colour."),
          name("NUMBER_OF_OBJECTS", PlanCount::kObjects,
               "The number of one-colour objects, joined by sides or corners."),
          name("EDGE_CLEAR", Edging::kBlank, "Edgings: are clear."),
          name("EDGE_SMEAR", Edging::kSmear, "Repeat the outermost cells."),
          name("EDGE_WRAP", Edging::kWrap, "Repeat the picture."),
          name("EDGE_MIRROR", Edging::kMirror, "Mirror the picture."),
          name("EDGE_BOUNCE", Edging::kBounce, "Mirror the picture about its outermost cells."),
          name("EDGE_SIDES", Edging::kSides,
               "Repeat the outermost cells, but are clear in the corners."),
      }};
}

}  // namespace arcbatt::ops
