// Names for the numbers in recipes, and for turns.

#include "ops/recipes.hpp"

#include "ops/table.hpp"

namespace arcbatt::ops {

Family recipes_family() {
  Family family{"Turns, and the values of recipes", {}};
  const auto add = [&](int value, std::initializer_list<std::array<std::string_view, 2>> run) {
    for (const auto& [name, help] : run) family.constants.push_back({name, value++, help});
  };
  add(0, {{"FLIP_TOP_BOTTOM", "Turns: flipped top to bottom."},
          {"FLIP_DIAGONAL", "Flipped in the diagonal from upper left to lower right."},
          {"FLIP_LEFT_RIGHT", "Flipped left to right."},
          {"FLIP_COUNTER", "Flipped in the diagonal from upper right to lower left."},
          {"TURN_90", "Turned a quarter clockwise."},
          {"TURN_180", "Turned half way round."},
          {"TURN_270", "Turned a quarter anticlockwise."},
          {"NO_TURN", "Left as it is."}});
  add(0, {{"UNTURNED", "Recipes: left as it is."},
          {"FLIPPED_TOP_BOTTOM", "Flipped top to bottom."},
          {"FLIPPED_DIAGONAL", "Flipped in the diagonal from upper left to lower right."},
          {"FLIPPED_LEFT_RIGHT", "Flipped left to right."},
          {"FLIPPED_COUNTER", "Flipped in the diagonal from upper right to lower left."},
          {"TURNED_90", "Turned a quarter clockwise."},
          {"TURNED_180", "Turned half way round."},
          {"TURNED_270", "Turned a quarter anticlockwise."}});
  add(kFirstRole, {{"NEW_CELL", "For blend: the colour that it has."},
                   {"OLD_CELL", "The old cell's colour."},
                   {"OLD_COMMONEST", "The old picture's commonest colour."},
                   {"OLD_SECOND", "The old picture's second commonest colour."},
                   {"OLD_RAREST", "The old picture's rarest colour."}});
  add(kFirstRole, {{"TILE_CELL", "For weave: the tile's own colour."},
                   {"PLAN_CELL", "The colour of the plan's cell."},
                   {"TILE_NEGATIVE", "The tile's negative (its two commonest colours exchanged)."},
                   {"TILE_COMMONEST", "The tile's commonest colour."},
                   {"TILE_SECOND", "The tile's second commonest colour."},
                   {"TILE_INK", "The tile's commonest colour but black."},
                   {"TILE_RAREST", "The tile's rarest colour."},
                   {"PLAN_COMMONEST", "The plan's commonest colour."},
                   {"PLAN_INK", "The plan's commonest colour but black."},
                   {"PLAN_RAREST", "The plan's rarest colour."}});
  add(kFirstRole, {{"FIRST_INK", "For merge_panels: the first ink there."},
                   {"LAST_INK", "The last ink there."},
                   {"COMMONEST_THERE", "The commonest colour there."},
                   {"THE_GROUND", "The ground colour."},
                   {"COMMONEST_INK_THERE", "The commonest ink there."},
                   {"RAREST_THERE", "The rarest colour there."},
                   {"FIRST_PANELS_CELL", "The first panel's cell."},
                   {"LAST_PANELS_CELL", "The last panel's cell."},
                   {"FIRST_PANELS_INK", "The first panel's commonest ink."},
                   {"LAST_PANELS_INK", "The last panel's commonest ink."}});
  add(kFirstRole, {{"ITS_COMMONEST", "For summarise_panels: its commonest colour."},
                   {"ITS_CLEAN_INK", "Its commonest ink, ignoring the whole sheet's rarest."},
                   {"ITS_INK", "Its commonest ink."},
                   {"ITS_FIRST_CELL", "The colour of its first cell."},
                   {"ITS_GROUND", "Its ground colour."},
                   {"ITS_RAREST", "Its rarest colour."},
                   {"ITS_SECOND", "Its second commonest colour."},
                   {"ITS_CENTRE", "The colour at its centre."},
                   {"SHEET_INK", "The whole sheet's commonest ink."},
                   {"SHEET_RAREST", "The whole sheet's rarest colour."}});
  add(kFirstRole, {{"OWN_CELL", "For redraw_panels: the panel's own cell."},
                   {"SOURCE_CELL", "The source's cell."},
                   {"OWN_INK", "The panel's commonest ink."},
                   {"SOURCE_INK", "The source's commonest ink."},
                   {"OWN_GROUND_COLOUR", "The panel's ground colour."},
                   {"OWN_RAREST", "The panel's rarest colour."},
                   {"OWN_COMMONEST", "The panel's commonest colour."},
                   {"SOURCE_GROUND", "The source's ground colour."},
                   {"OVERALL_INK", "The whole sheet's commonest ink."},
                   {"OVERALL_RAREST", "The whole sheet's rarest colour."}});
  add(0, {{"ITSELF", "Sources: the panel itself."},
          {"ALL_PANELS", "All panels laid together."},
          {"MOST_PANELS", "What most panels have at each place."},
          {"FULLEST_PANEL", "The panel with the most ink."},
          {"MOST_COLOURFUL_PANEL", "The panel with the most colours."},
          {"ODD_PANEL", "The least repeated panel."},
          {"ITS_ROW", "The panels of its row laid together."},
          {"ITS_COLUMN", "The panels of its column laid together."},
          {"FIRST_IN_ROW", "The first panel of its row."},
          {"FIRST_IN_COLUMN", "The first panel of its column."},
          {"OPPOSITE_IN_ROW", "The opposite panel in its row."},
          {"OPPOSITE_IN_COLUMN", "The opposite panel in its column."},
          {"OPPOSITE_PANEL", "The panel opposite it through the centre."},
          {"PANEL_TO_LEFT", "The panel to its left."},
          {"PANEL_TO_RIGHT", "The panel to its right."},
          {"PANEL_ABOVE", "The panel above it."},
          {"PANEL_BELOW", "The panel below it."},
          {"TRANSPOSED_PANEL", "The panel with its row and column exchanged."},
          {"LAST_PANEL", "The last panel. The numbers after this are each panel in turn."}});
  return family;
}

}  // namespace arcbatt::ops
