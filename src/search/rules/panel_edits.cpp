// Outputs that keep the input's panels, and redraw or reorder them.

#include <cmath>
#include <optional>

#include "ops/panel_recipes.hpp"
#include "search/patterns/panel_cuts.hpp"
#include "search/patterns/recipe_fit.hpp"

namespace arcbatt::search::patterns {
namespace {

/// A source and a turn.
constexpr int kOptions = PanelSources::kCount * kTurns;

/// How a sheet becomes an output again.
struct Binding {
  LazyTerm sheet;
  /// The sheet has the input's shape. If not, it is closed up.
  bool lies_on_input = true;
  /// For each demo, the output's panels.
  std::vector<std::vector<Grid>> targets{};
  /// For each demo, the commonest colour between the panels.
  std::vector<Colour> lines{};

  /// Where `edited` clears a cell of a panel, the lines' colour shows.
  [[nodiscard]] LazyTerm output(const DemoMatcher& matcher, const LazyTerm& edited,
                                bool clears) const {
    if (!lies_on_input) return call("close_up", {edited}).costing(1);
    if (!clears) return over(matcher.input(), edited);
    const LazyTerm between = call("outside", {matcher.input(), sheet}).costing(0);
    return over(call("wash", {matcher.input(), between}).costing(0), edited);
  }
};

/// There is none if a demo changes what lies between the panels.
std::optional<Binding> binding_for(DemoMatcher& matcher, const LazyTerm& sheet) {
  Binding binding{sheet, same_shape(sheet.on(0), matcher.output(0))};
  for (std::size_t demo = 0; demo < matcher.demos(); ++demo) {
    const Grid &cut = sheet.on(demo), &given = matcher.input().on(demo);
    if (binding.lies_on_input != same_shape(cut, given)) return std::nullopt;
    matcher.spend_steps(cut.cells.size());
    Grid wanted = cut;
    Census lines;
    std::size_t next = 0;
    for (Colour& cell : wanted.cells) {
      if (cell != kClear) {
        cell = matcher.output(demo).cells[next++];
      } else if (binding.lies_on_input) {
        if (given.cells[next] != matcher.output(demo).cells[next]) return std::nullopt;
        lines.add(given.cells[next++]);
      }
    }
    binding.targets.push_back(panels_of(wanted, lattice_of(cut)));
    binding.lines.push_back(lines.commonest());
  }
  return binding;
}

/// Finds the recipes for `redraw_panels`.
class Redrawer {
 public:
  Redrawer(DemoMatcher& matcher, const Binding& binding, const Panelling& panelling)
      : matcher_(matcher), binding_(binding), panelling_(panelling) {}

  void run() {
    if (!find_options()) return;
    for (const PanelKeys& keying : keyings_of(matcher_, panelling_)) {
      if (!matcher_.wants(keying.guess.bits() + kCallBits)) continue;
      const std::optional<Recipe> recipe = recipe_by(keying);
      if (!recipe) continue;
      const LazyTerm table = recipe->table(keying.test_keys(matcher_.demos()));
      const LazyTerm edited =
          call("redraw_panels", {binding_.sheet, keying.guess, table, panelling_.ground});
      matcher_.offer(binding_.output(matcher_, edited, recipe->clears()));
    }
  }

 private:
  struct Case {
    std::size_t demo = 0;
    int panel = 0;
    std::map<int, std::optional<RecipeRow>> rows{};  ///< By option.
  };

  const std::optional<RecipeRow>& row_for(Case& each, int option) {
    const auto [known, is_new] = each.rows.try_emplace(option);
    if (!is_new) return known->second;
    RecipeRow row;
    const Grid& target = binding_.targets[each.demo][each.panel];
    std::size_t steps = 15;
    if (sources_[each.demo].each_cell(
            each.panel, option % PanelSources::kCount, recipe_turn(option / PanelSources::kCount),
            [&](Offset place, int slot, const Roles& roles) {
              steps += 2;
              return row[slot].see(each.demo, at(target, place), roles, binding_.lines[each.demo]);
            })) {
      known->second = std::move(row);
    }
    matcher_.spend_steps(steps);
    return known->second;
  }

  /// Those that give the first few changed panels. Returns whether each of these has one.
  bool find_options() {
    constexpr int kSamplesInDemo = 3;
    std::vector<bool> is_useful(kOptions);
    is_useful[0] = true;
    sources_.reserve(matcher_.demos());
    for (std::size_t demo = 0; demo < matcher_.demos(); ++demo) {
      const Panels& panels = panelling_.panels[demo];
      sources_.emplace_back(panels);
      matcher_.spend_steps(6 * panels.census.cells() + 30 * panels.size());
      for (int n = 0, samples = 0; n < panels.size(); ++n) {
        Case& each = cases_.emplace_back(Case{demo, n});
        if (panels.grids[n] == binding_.targets[demo][n]) continue;
        if (++samples > kSamplesInDemo && panels.size() > 9) continue;
        bool has_one = false;
        for (int option = 0; option < kOptions; ++option) {
          if (option % PanelSources::kCount >= PanelSources::kNamed + panels.size()) continue;
          if (row_for(each, option)) is_useful[option] = has_one = true;
        }
        if (!has_one || !matcher_.wants(0)) return false;
      }
    }
    for (int option = 0; option < kOptions; ++option) {
      if (is_useful[option]) options_.push_back(option);
    }
    return true;
  }

  std::optional<RecipeRow> best_row(const std::vector<Case*>& members) {
    std::optional<RecipeRow> best;
    for (const int option : options_) {
      const int source = option % PanelSources::kCount, turn = option / PanelSources::kCount;
      const double bits = (source == 0 ? 0 : 1 + std::log2(1 + source)) + (turn == 0 ? 0 : 3);
      if (best && best->bits() <= bits + 1) continue;
      RecipeRow row{{source, turn}, bits};
      const bool holds = std::ranges::all_of(members, [&](Case* each) {
        matcher_.spend_steps(5);
        const std::optional<RecipeRow>& own = row_for(*each, option);
        if (!own) return false;
        for (int slot = 0; slot < std::ssize(own->entries); ++slot) {
          if (!row[slot].see(own->entries[slot])) return false;
        }
        return true;
      });
      if (holds && (!best || row.bits() < best->bits())) best = std::move(row);
    }
    return best;
  }

  std::optional<Recipe> recipe_by(const PanelKeys& keying) {
    std::map<int, std::vector<Case*>> classes;
    for (Case& each : cases_) classes[keying.keys[each.demo].cells[each.panel]].push_back(&each);
    matcher_.spend_steps(2 * cases_.size());
    Recipe recipe;
    for (const auto& [key, members] : classes) {
      std::optional<RecipeRow> row = best_row(members);
      if (!row) return std::nullopt;
      recipe.rows[key] = std::move(*row);
    }
    return recipe;
  }

  DemoMatcher& matcher_;
  const Binding& binding_;
  const Panelling& panelling_;
  std::vector<PanelSources> sources_;
  std::vector<Case> cases_;
  std::vector<int> options_;
};

void reorder(DemoMatcher& matcher, const Binding& binding, const Panelling& panelling) {
  if (!matcher.in_every_demo([&](std::size_t demo) {
        return std::ranges::is_permutation(panelling.panels[demo].grids, binding.targets[demo]);
      })) {
    return;
  }
  for (const PanelKeys& keying : keyings_of(matcher, panelling)) {
    matcher.offer(
        binding.output(matcher, call("sort_panels", {binding.sheet, keying.guess}), false));
  }
}

}  // namespace
}  // namespace arcbatt::search::patterns

void arcbatt::search::deduce_panel_edits(const RuleContext& context) {
  using namespace patterns;
  if (!context.problem.keeps_shape()) return;
  DemoMatcher matcher(context);
  for (const LazyTerm& sheet : sheets_of(matcher)) {
    if (!matcher.wants(sheet.bits() + kCallBits)) continue;
    const std::optional<Binding> binding = binding_for(matcher, sheet);
    if (!binding) continue;
    for (const Panelling& panelling : panellings_of(matcher, sheet)) {
      reorder(matcher, *binding, panelling);
      Redrawer(matcher, *binding, panelling).run();
    }
  }
}
