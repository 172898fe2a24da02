// Outputs that are one of the input's panels, all of them laid together, or a cell for each.

#include "ops/panel_recipes.hpp"
#include "search/patterns/panel_cuts.hpp"
#include "search/patterns/recipe_fit.hpp"

namespace arcbatt::search::patterns {
namespace {

/// The cells at one place of all the panels, with the output's there.
struct Column {
  std::size_t demo = 0;
  Offset place;
  Colour wanted = 0;
};

std::vector<Column> columns_of(const DemoMatcher& matcher) {
  std::vector<Column> columns;
  for (std::size_t demo = 0; demo < matcher.demos(); ++demo) {
    for_each_cell(matcher.output(demo), [&](Offset place, Colour colour) {
      columns.push_back({demo, place, colour});
    });
  }
  return columns;
}

/// An order of `count` layers in which the first with a colour at each place gives the output's.
/// `colour_of(layer, column)` is clear where the layer has none.
template <class ColourOf>
std::vector<int> stacking_order(DemoMatcher& matcher, int count, ColourOf colour_of) {
  std::vector<Column> open = columns_of(matcher);
  std::vector<int> order;
  while (!open.empty()) {
    int best = 0, most = 0;
    for (int layer = 0; layer < count; ++layer) {
      int settled = 0;
      const bool agrees = std::ranges::all_of(open, [&](const Column& column) {
        const Colour colour = colour_of(layer, column);
        settled += colour == kClear ? 0 : 1;
        return colour == kClear || colour == column.wanted;
      });
      matcher.spend_steps(agrees ? open.size() : 10);
      if (!agrees || settled <= most) continue;
      best = layer;
      most = settled;
    }
    if (most == 0) break;
    order.push_back(best);
    std::erase_if(open, [&](const Column& column) { return colour_of(best, column) != kClear; });
  }
  return order;
}

void stack(DemoMatcher& matcher, const Panelling& panelling) {
  const std::vector<int> panels_first =
      stacking_order(matcher, panelling.panels[0].size(), [&](int layer, const Column& column) {
        const Panels& panels = panelling.panels[column.demo];
        if (layer >= panels.size()) return kClear;
        const Colour colour = at(panels.grids[layer], column.place);
        return colour == panels.grounds[layer] ? kClear : colour;
      });
  const auto list = [](const std::vector<int>& order, double each) {
    return LazyTerm(order, each * static_cast<double>(order.size()));
  };
  if (!panels_first.empty()) {
    matcher.offer(
        call("stack_panels", {panelling.sheet, list(panels_first, 1.5), panelling.ground}));
  }
  const std::vector<int> colours_first =
      stacking_order(matcher, kFirstRole, [&](int colour, const Column& column) {
        const auto has_it = [&](const Grid& panel) { return at(panel, column.place) == colour; };
        const bool is_there = std::ranges::any_of(panelling.panels[column.demo].grids, has_it);
        return is_there ? static_cast<Colour>(colour) : kClear;
      });
  if (!colours_first.empty()) {
    matcher.offer(call("stack_colours", {panelling.sheet, list(colours_first, 2.5)}));
  }
}

void merge(DemoMatcher& matcher, const Panelling& panelling) {
  constexpr int kKeys = static_cast<int>(PileKey::kEnd);
  std::array<Recipe, kKeys> recipes;
  std::array<bool, kKeys> have_failed{};
  std::array<std::vector<int>, kKeys> test_keys;
  for (std::size_t n = 0; n < matcher.inputs(); ++n) {
    const Panels& panels = panelling.panels[n];
    if (std::ranges::count(have_failed, false) == 0) return;
    matcher.spend_steps(panels.grids[0].cells.size() * (20 + panels.size()));
    for_each_place(panels.grids[0], [&](Offset place) {
      const Pile pile = pile_at(panels, place);
      for (int key = 0; key < kKeys; ++key) {
        if (n >= matcher.demos()) {
          test_keys[key].push_back(pile.keys[key]);
        } else if (!have_failed[key]) {
          Entry& value = recipes[key].rows[pile.keys[key]][0];
          have_failed[key] = !value.see(n, at(matcher.output(n), place), pile.roles);
        }
      }
    });
  }
  for (int key = 0; key < kKeys; ++key) {
    if (have_failed[key]) continue;
    matcher.offer(call("merge_panels", {panelling.sheet, named("PILE_ANY", key),
                                        recipes[key].table(test_keys[key]), panelling.ground}));
  }
}

bool piles_up_to_output(const DemoMatcher& matcher, const std::vector<Lattice>& lattices) {
  return std::ranges::all_of(lattices, &Lattice::is_even) &&
         matcher.in_every_demo([&](std::size_t demo) {
           const Box box = lattices[demo].box(0);
           return box.height == matcher.output(demo).height &&
                  box.width == matcher.output(demo).width;
         });
}

void combine(DemoMatcher& matcher, const LazyTerm& sheet, const Lattice& lattice) {
  for (const Offset flips :
       {Offset{}, {0, 1}, {1, 0}, {1, 1}, {0, -1}, {-1, 0}, {-1, -1}, {1, -1}, {-1, 1}}) {
    if ((flips.i != 0 && lattice.height() != 2) || (flips.j != 0 && lattice.width() != 2)) continue;
    const LazyTerm folded =
        flips == Offset{} ? sheet : call("fold_panels", {sheet, flips}).costing(2);
    if (!matcher.wants(folded.bits() + kCallBits)) continue;
    for (const Panelling& panelling : panellings_of(matcher, folded)) {
      merge(matcher, panelling);
      stack(matcher, panelling);
      if (flips != Offset{}) continue;
      // The union of the inks, as a start for other stages.
      const LazyTerm first_ink(Grid{1, 2, {0, kFirstRole}}, 1);
      matcher.offer(call("merge_panels", {sheet, named("PILE_ANY"), first_ink, panelling.ground}));
    }
  }
}

/// Whether the panels with the highest key are alike, so that their order does not matter.
bool picks_one(const Panels& panels, const Numbers& keys) {
  const auto first = std::ranges::max_element(keys.cells) - keys.cells.begin();
  for (int n = 0; n < panels.size(); ++n) {
    if (keys.cells[n] == keys.cells[first] && panels.grids[n] != panels.grids[first]) return false;
  }
  return true;
}

bool has_panel_of_output_shape(const DemoMatcher& matcher, const LazyTerm& sheet) {
  return matcher.in_every_demo([&](std::size_t demo) {
    const Lattice lattice = lattice_of(sheet.on(demo));
    return std::ranges::count(lattice.rows, matcher.output(demo).height, &Band::length) > 0 &&
           std::ranges::count(lattice.columns, matcher.output(demo).width, &Band::length) > 0;
  });
}

void pick(DemoMatcher& matcher, const LazyTerm& sheet) {
  std::vector<int> turns = {kNoTurn, 0, 1, 2, 3, 4, 5, 6};
  for (std::size_t demo = 0; demo < matcher.demos() && !turns.empty(); ++demo) {
    const std::vector<Grid> panels = panels_of(sheet.on(demo), lattice_of(sheet.on(demo)));
    matcher.spend_steps(sheet.on(demo).cells.size() +
                        turns.size() * matcher.output(demo).cells.size());
    std::erase_if(turns, [&](int turn) {
      return std::ranges::count(panels, turned(matcher.output(demo), inverse_turn(turn))) == 0;
    });
  }
  // Failing that, a panel may be the output in other colours, or be a start for it.
  const bool is_exact = !turns.empty();
  if (!is_exact && (matcher.has_fit() || !has_panel_of_output_shape(matcher, sheet))) return;
  for (const Panelling& panelling : panellings_of(matcher, sheet)) {
    for (const PanelKeys& keying : keyings_of(matcher, panelling)) {
      if (!std::ranges::equal(panelling.panels, keying.keys, picks_one)) continue;
      // A choice among a few panels is often right by chance.
      const LazyTerm panel = call("pick_panel", {sheet, keying.guess}).costing(kCallBits + 3);
      for (const int turn : turns) matcher.offer(turned_guess(panel, turn));
      if (!is_exact) matcher.offer_recoloured(panel);
    }
  }
}

/// The summary is turned by one of `turns`.
void summarise(DemoMatcher& matcher, const Panelling& panelling, const std::vector<int>& turns) {
  std::vector<std::vector<Roles>> roles(matcher.demos());
  for (std::size_t demo = 0; demo < matcher.demos(); ++demo) {
    for (int n = 0; n < panelling.panels[demo].size(); ++n) {
      roles[demo].push_back(panel_roles(panelling.panels[demo], n));
    }
  }
  const std::vector<PanelKeys> keyings = keyings_of(matcher, panelling);
  for (const int turn : turns) {
    std::vector<Grid> wanted;
    for (const Grid& output : matcher.problem().outputs)
      wanted.push_back(turned(output, inverse_turn(turn)));
    for (const PanelKeys& keying : keyings) {
      Recipe recipe;
      const bool holds = matcher.in_every_demo([&](std::size_t demo) {
        for (std::size_t n = 0; n < roles[demo].size(); ++n) {
          matcher.spend_steps(6);
          Entry& value = recipe.rows[keying.keys[demo].cells[n]][0];
          if (!value.see(demo, wanted[demo].cells[n], roles[demo][n])) return false;
        }
        return true;
      });
      if (!holds) continue;
      const LazyTerm table = recipe.table(keying.test_keys(matcher.demos()));
      matcher.offer(turned_guess(
          call("summarise_panels", {panelling.sheet, keying.guess, table, panelling.ground}),
          turn));
    }
  }
}

std::vector<Lattice> lattices_of(DemoMatcher& matcher, const LazyTerm& sheet) {
  std::vector<Lattice> lattices;
  for (std::size_t n = 0; n < matcher.inputs(); ++n) {
    lattices.push_back(lattice_of(sheet.on(n)));
    matcher.spend_steps(20 + sheet.on(n).cells.size() / 3);
  }
  return lattices;
}

void summarise_if_shapes_agree(DemoMatcher& matcher, const LazyTerm& sheet,
                               const std::vector<Lattice>& lattices) {
  std::vector<int> turns = {kNoTurn, 0, 1, 2, 3, 4, 5, 6};
  for (std::size_t demo = 0; demo < matcher.demos(); ++demo) {
    const Offset shape{lattices[demo].height(), lattices[demo].width()};
    std::erase_if(turns, [&](int turn) {
      const Grid& output = matcher.output(demo);
      return shape != (swaps_sides(turn) ? Offset{output.width, output.height}
                                         : Offset{output.height, output.width});
    });
  }
  if (turns.empty()) return;
  for (const Panelling& panelling : panellings_of(matcher, sheet))
    summarise(matcher, panelling, turns);
}

/// The numbers of rows and columns of the lattice that have the highest key, and then of the sheet.
std::array<Offset, 2> extent_of_highest(const Lattice& lattice, const Numbers& keys) {
  const Colour highest = std::ranges::max(keys.cells);
  std::vector<int> heights(keys.height), widths(keys.width);
  for_each_place(keys, [&](Offset place) {
    if (at(keys, place) != highest) return;
    heights[place.i] = lattice.rows[place.i].length;
    widths[place.j] = lattice.columns[place.j].length;
  });
  std::array<Offset, 2> extents{};
  for (const int height : heights)
    extents = {extents[0] + Offset{int{height > 0}, 0}, extents[1] + Offset{height, 0}};
  for (const int width : widths)
    extents = {extents[0] + Offset{0, int{width > 0}}, extents[1] + Offset{0, width}};
  return extents;
}

/// Outputs that show only some of the panels, whole or as a cell each.
void show_some(DemoMatcher& matcher, const LazyTerm& sheet) {
  const Panelling panelling = panellings_of(matcher, sheet).front();
  for (const PanelKeys& keying : keyings_of(matcher, panelling)) {
    const auto gives_shape = [&](int extent) {
      return matcher.in_every_demo([&](std::size_t demo) {
        matcher.spend_steps(20 + keying.keys[demo].cells.size());
        return extent_of_highest(panelling.panels[demo].lattice, keying.keys[demo])[extent] ==
               Offset{matcher.output(demo).height, matcher.output(demo).width};
      });
    };
    const LazyTerm kept = call("keep_panels", {sheet, keying.guess});
    if (gives_shape(1)) matcher.offer_recoloured(call("close_up", {kept}).costing(2));
    const bool is_summary = matcher.output(0).cells.size() > 1 && gives_shape(0);
    if (!is_summary || !matcher.wants(kept.bits() + kCallBits)) continue;
    summarise_if_shapes_agree(matcher, kept, lattices_of(matcher, kept));
  }
}

void digest(DemoMatcher& matcher, const LazyTerm& sheet) {
  const std::vector<Lattice> lattices = lattices_of(matcher, sheet);
  matcher.offer_recoloured(call("close_up", {sheet}));
  if (piles_up_to_output(matcher, lattices)) combine(matcher, sheet, lattices[0]);
  pick(matcher, sheet);
  summarise_if_shapes_agree(matcher, sheet, lattices);
}

}  // namespace
}  // namespace arcbatt::search::patterns

void arcbatt::search::deduce_panel_digests(const RuleContext& context) {
  patterns::DemoMatcher matcher(context);
  const bool shrinks = matcher.in_every_demo([&](std::size_t demo) {
    return matcher.output(demo).cells.size() < matcher.input().on(demo).cells.size();
  });
  if (!shrinks) return;
  const std::vector<patterns::LazyTerm> sheets = patterns::sheets_of(matcher);
  for (const patterns::LazyTerm& sheet : sheets) {
    if (matcher.wants(sheet.bits() + kCallBits)) patterns::digest(matcher, sheet);
  }
  for (const patterns::LazyTerm& sheet : sheets) {
    if (!matcher.has_fit() && matcher.wants(sheet.bits() + kCallBits))
      patterns::show_some(matcher, sheet);
  }
}
