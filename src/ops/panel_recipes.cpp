// Making panels from other panels.

#include "ops/panel_recipes.hpp"

#include "ops/table.hpp"

namespace arcbatt::ops {
namespace {

template <class Choose>
Grid each_pile(const Panels& panels, Choose choose) {
  if (!panels.lattice.is_even()) return {};
  Grid result = panels.grids[0];
  for_each_place(result, [&](Offset place) { at(result, place) = choose(place); });
  return result;
}

Grid stack_panels(const Grid& sheet, const std::vector<int>& order, Colour ground) {
  const Panels panels(sheet, ground);
  return each_pile(panels, [&](Offset place) {
    for (const int n : order) {
      if (n < 0 || n >= panels.size()) continue;
      if (const Colour cell = at(panels.grids[n], place); cell != panels.grounds[n]) return cell;
    }
    return panels.grounds[0];
  });
}

Grid stack_colours(const Grid& sheet, const std::vector<int>& order) {
  const Panels panels(sheet, kClear);
  return each_pile(panels, [&](Offset place) {
    Colour top = kClear;
    std::ptrdiff_t least = std::ssize(order);
    for (const Grid& panel : panels.grids) {
      const auto found = std::ranges::find(order, at(panel, place));
      const std::ptrdiff_t depth = found == order.end() ? -1 : found - order.begin();
      if (depth >= least) continue;
      least = depth;
      top = at(panel, place);
    }
    return top;
  });
}

Grid merge_panels(const Grid& sheet, PileKey key, const Numbers& recipe, Colour ground) {
  const Panels panels(sheet, ground);
  return each_pile(panels, [&](Offset place) {
    const Pile pile = pile_at(panels, place);
    return colour_from_recipe(recipe_for(recipe, pile.keys[static_cast<int>(key)]), 0, pile.roles);
  });
}

Grid summarise_panels(const Grid& sheet, const Numbers& keys, const Numbers& recipe,
                      Colour ground) {
  const Panels panels(sheet, ground);
  if (panels.size() == 0 || panels.size() != std::ssize(keys.cells)) return {};
  Grid result = blank(panels.lattice.height(), panels.lattice.width());
  for (int n = 0; n < panels.size(); ++n) {
    result.cells[n] =
        colour_from_recipe(recipe_for(recipe, keys.cells[n]), 0, panel_roles(panels, n));
  }
  return result;
}

Grid redraw_panels(const Grid& sheet, const Numbers& keys, const Numbers& recipe, Colour ground) {
  const Panels panels(sheet, ground);
  if (panels.size() == 0 || panels.size() != std::ssize(keys.cells)) return {};
  const PanelSources sources(panels);
  Grid result = sheet;
  for (int n = 0; n < panels.size(); ++n) {
    const auto row = recipe_for(recipe, keys.cells[n]);
    const Offset corner = panels.lattice.box(n).corner();
    sources.each_cell(n, entry(row, 0, 0), recipe_turn(entry(row, 1, 0)),
                      [&](Offset place, int slot, const Roles& roles) {
                        at(result, corner + place) = colour_from_recipe(row, 2 + slot, roles);
                        return true;
                      });
  }
  return result;
}

Grid paint_panels(const Grid& sheet, const Grid& plan) {
  const Lattice lattice = lattice_of(sheet);
  if (plan.height != lattice.height() || plan.width != lattice.width()) return {};
  Grid result = sheet;
  for (int n = 0; n < lattice.size(); ++n) {
    for_each_place(lattice.box(n), [&](Offset place) { at(result, place) = plan.cells[n]; });
  }
  return result;
}

}  // namespace

Pile pile_at(const Panels& panels, Offset place) {
  constexpr int kLargestSet = 6;
  const Colour ground = panels.grounds[0];
  Census all, inks;
  Colour first = ground, last = ground;
  int count = 0, set = 0;
  for (int n = 0; n < panels.size(); ++n) {
    const Colour cell = at(panels.grids[n], place);
    all.add(cell);
    if (cell == panels.grounds[n]) continue;
    inks.add(cell);
    if (count++ == 0) first = cell;
    last = cell;
    if (n < kLargestSet) set |= 1 << n;
  }
  const Colour front = at(panels.grids.front(), place), back = at(panels.grids.back(), place);
  Pile pile;
  pile.roles = {first,
                last,
                all.commonest(),
                ground,
                main_ink(inks, ground),
                all.rarest(),
                front,
                back,
                main_ink(panels.censuses.front(), ground),
                main_ink(panels.censuses.back(), panels.grounds.back())};
  pile.keys = {0,
               int{count > 0} + int{count == panels.size()},
               count,
               all.colours(),
               set + (inks.colours() > 1 ? 1 << kLargestSet : 0),
               front * 10 + back};
  return pile;
}

Roles panel_roles(const Panels& panels, int panel) {
  const Grid& grid = panels.grids[panel];
  const Census& census = panels.censuses[panel];
  const Colour ground = panels.grounds[panel];
  Census without_noise = census;
  without_noise.counts[panels.census.rarest()] = 0;
  return {census.commonest(),
          main_ink(without_noise, ground),
          main_ink(census, ground),
          grid.cells.front(),
          ground,
          census.rarest(),
          main_ink(census, census.commonest()),
          at(grid, {grid.height / 2, grid.width / 2}),
          main_ink(panels.census, ground),
          panels.census.rarest()};
}

PanelSources::PanelSources(const Panels& panels) : panels_(panels) {
  const Numbers twins = keys_of(panels, PanelKey::kTwins);
  odd_one_ = static_cast<int>(std::ranges::min_element(twins.cells) - twins.cells.begin());
  for (int n = 0; n < panels.size(); ++n) {
    add_source(panels.grids[n], panels.grounds[n]);
    roles_.push_back(panel_roles(panels, n));
    roles_.back()[6] = roles_.back()[0];
    if (panels.ink(n) > panels.ink(fullest_)) fullest_ = n;
    if (panels.censuses[n].colours() > panels.censuses[most_colourful_].colours()) {
      most_colourful_ = n;
    }
  }
  add_source(each_pile(panels, [&](Offset place) { return pile_at(panels, place).roles[2]; }),
             panels.grounds[0]);
  const int height = panels.lattice.height(), width = panels.lattice.width();
  add_union({0, 0, height, width});
  for (int i = 0; i < height; ++i) add_union({i, 0, 1, width});
  for (int j = 0; j < width; ++j) add_union({0, j, height, 1});
}

void PanelSources::add_source(Grid grid, Colour ground) {
  const Colour ink = main_ink(Census(grid), ground);
  sources_.push_back({std::move(grid), ground, ink});
}

void PanelSources::add_union(const Box& among) {
  const auto first_ink = [&](Offset place) {
    Colour ink = kClear;
    for_each_place(among, [&](Offset panel) {
      const int n = panel.i * panels_.lattice.width() + panel.j;
      const Colour cell = at(panels_.grids[n], place);
      if (ink == kClear && cell != panels_.grounds[n]) ink = cell;
    });
    return ink == kClear ? panels_.grounds[0] : ink;
  };
  add_source(each_pile(panels_, first_ink), panels_.grounds[0]);
}

int PanelSources::source_for(int panel, int source) const {
  const int count = panels_.size();
  const int height = panels_.lattice.height(), width = panels_.lattice.width();
  const int i = panel / width, j = panel % width;
  const auto number = [&](int row, int column) { return row % height * width + column % width; };
  if (source >= kNamed || source < 0) return std::clamp(source - kNamed, 0, count - 1);
  const std::array<int, kNamed> sources = {panel,
                                           count + 1,
                                           count,
                                           fullest_,
                                           most_colourful_,
                                           odd_one_,
                                           count + 2 + i,
                                           count + 2 + height + j,
                                           number(i, 0),
                                           number(0, j),
                                           number(i, width - 1 - j),
                                           number(height - 1 - i, j),
                                           count - 1 - panel,
                                           number(i, j + width - 1),
                                           number(i, j + 1),
                                           number(i + height - 1, j),
                                           number(i + 1, j),
                                           number(j, i),
                                           count - 1};
  return sources[source];
}

Family panel_recipes_family() {
  const auto name = [](std::string_view text, PileKey key, std::string_view help) {
    return Constant{text, static_cast<int>(key), help};
  };
  return {
      "Panels from panels",
      {
          operation<stack_panels>(
              "stack_panels(sheet, order, ground)", 6,
              "The ink of equal panels, laid together with the first in the "
              "order on top.",
              "stacked: the panels of {sheet} laid on each other, where {ground:ground} lets lower "
              "ones show; from the top down they are {order}, counted from 0 in reading order"),
          operation<stack_colours>(
              "stack_colours(sheet, order)", 8,
              "Equal panels laid together. The first colour in the order is "
              "on top, but for any that it omits.",
              "stacked: the panels of {sheet} laid on each other, where colours hide each other in "
              "this order: any not named, {order:colours}"),
          operation<merge_panels>(
              "merge_panels(sheet, key, recipe, ground)", 20,
              "One panel from equal ones, by rows of (key, value) for each place. A value is a "
              "colour, or from FIRST_INK to LAST_PANELS_INK.",
              "merged: one panel made of all those of {sheet}, place by place, where ink is any "
              "colour but {ground:ground}, by {key:PILE_ANY}: {recipe:pile}"),
          operation<summarise_panels>(
              "summarise_panels(sheet, keys, recipe, ground)", 10,
              "One cell for each panel, by rows of (key, value). A value is a colour, or from "
              "ITS_COMMONEST to SHEET_RAREST.",
              "summary: one cell for each panel of {sheet}, by its key in {keys}: "
              "{recipe:summary}; ink is any colour but {ground:ground}"),
          operation<redraw_panels>(
              "redraw_panels(sheet, keys, recipe, ground)", 30,
              "Each panel by its key's row: a source from ITSELF on, a turn from UNTURNED on, and "
              "values for where neither, the source, the panel, and both have ink. A value is a "
              "colour, or from OWN_CELL to OVERALL_RAREST.",
              "redrawn: {sheet}, with each panel redrawn by its key in {keys}, where ink is any "
              "colour but {ground:ground}: {recipe:redraw}"),
          operation<paint_panels>(
              "paint_panels(sheet, plan)", 3, "Each panel in the colour of its cell of the plan.",
              "painted: {sheet}, with each panel in the colour of the matching cell of {plan}"),
      },
      {
          name("PILE_ANY", PileKey::kNone, "Keys: a key that is always 0."),
          name("PILE_COVERAGE", PileKey::kCoverage,
               "Whether no (0), some (1) or all (2) panels have ink there."),
          name("PILE_INKS", PileKey::kInks, "How many panels have ink there."),
          name("PILE_COLOURS", PileKey::kColourCount, "How many colours the panels have there."),
          name("PILE_INK_SET", PileKey::kInkSet,
               "Which panels have ink there (1, 2, 4 and so on for the first six, plus 64 if the "
               "inks differ)."),
          name("PILE_PAIR", PileKey::kPair,
               "Ten times the first panel's colour there, plus the last's."),
      }};
}

}  // namespace arcbatt::ops
