// Outputs that are made of copies of the input, or of a part of it.

#include "ops/tilings.hpp"

#include <cstdlib>
#include <optional>

#include "ops/panels.hpp"
#include "search/patterns/motifs.hpp"
#include "search/patterns/recipe_fit.hpp"

namespace arcbatt::search::patterns {
namespace {

constexpr int kCellKeys = static_cast<int>(CellKey::kEnd);
constexpr int kCounts = static_cast<int>(PlanCount::kEnd);
/// As (gap, border).
constexpr std::array<Offset, 6> kSpacings = {{{0, 0}, {1, 0}, {1, 1}, {-1, 0}, {0, 1}, {2, 0}}};

Offset shape_of(const Grid& grid) { return {grid.height, grid.width}; }

/// The side of the output that so many tiles make.
int spaced_side(int tiles, int tile_side, Offset spacing) {
  return tiles * (tile_side + spacing.i) - spacing.i + 2 * spacing.j;
}

/// Finds the recipe by which one plan and one tile give the outputs.
class TilingFitter {
 public:
  TilingFitter(DemoMatcher& matcher, const LazyTerm& plan, const LazyTerm& tile, Offset spacing)
      : matcher_(matcher), plan_(plan), tile_(tile), spacing_(spacing) {}

  void run() {
    const double base = plan_.bits() + tile_.bits();
    const std::optional<LazyTerm> lines = line_colour();
    if (!matcher_.wants(base) || !lines) return;
    const std::vector<std::vector<Grid>> plan_keys = keys_for(plan_, kCellKeys - 1);
    const std::vector<std::vector<Grid>> tile_keys = keys_for(tile_, kCellKeys);
    for (int tile_key = 0; tile_key < kCellKeys && matcher_.wants(base); ++tile_key) {
      if (tile_keys[tile_key].empty()) continue;
      tile_sources_.clear();
      if (!every_block_can_be_woven(static_cast<CellKey>(tile_key))) continue;
      for (int plan_key = 0; plan_key < kCellKeys - 1; ++plan_key) {
        if (plan_keys[plan_key].empty()) continue;
        const std::optional<LazyTerm> recipe = recipe_for_keys(plan_keys[plan_key]);
        if (!recipe) continue;
        const LazyTerm keys =
            LazyTerm::pair(named("KEY_NONE", plan_key), named("KEY_NONE", tile_key));
        matcher_.offer(woven(keys, *recipe, *lines));
      }
    }
    if (!matcher_.has_fit() && !matcher_.problem().keeps_shape()) near_miss(plan_keys, *lines);
  }

 private:
  /// When no recipe fits, what a block may be: a copy in each turn, and then these values.
  static constexpr std::array<int, 3> kFillings = {0, kFirstRole + 1, kFirstRole + 3};
  static constexpr int kOptions = kTurns + static_cast<int>(kFillings.size());
  /// For each option, its cells of ink that are right, less three times those that are wrong.
  using Merits = std::array<int, kOptions>;

  [[nodiscard]] LazyTerm woven(const LazyTerm& keys, const LazyTerm& recipe,
                               const LazyTerm& lines) const {
    const LazyTerm close = call("weave", {plan_, tile_, keys, recipe});
    return spacing_ == Offset{} ? close
                                : call("space_out", {close, tile_, spacing_, lines}).costing(2);
  }

  [[nodiscard]] Offset corner_of(std::size_t demo, Offset block) const {
    const Grid& tile = tile_.on(demo);
    return {spacing_.j + block.i * (tile.height + spacing_.i),
            spacing_.j + block.j * (tile.width + spacing_.i)};
  }

  /// Of each block of one demo, in reading order.
  std::vector<Merits> merits_in(std::size_t demo) {
    constexpr int kImpossible = -1000;
    const TileSource tile_source(plan_.on(demo), tile_.on(demo), CellKey::kNone);
    const Colour ground = Census(matcher_.input().on(demo)).commonest();
    matcher_.spend_steps(100 + kOptions * matcher_.output(demo).cells.size() / 2);
    std::vector<Merits> all;
    for_each_place(plan_.on(demo), [&](Offset block) {
      Merits& merits = all.emplace_back();
      const Offset corner = corner_of(demo, block);
      for (int option = 0; option < kOptions; ++option) {
        const int value = option < kTurns ? kFirstRole : kFillings[option - kTurns];
        const auto weigh = [&](Offset place, int /*slot*/, const Roles& roles) {
          const int colour = value < kFirstRole ? value : roles[value - kFirstRole];
          if (colour != ground)
            merits[option] += colour == at(matcher_.output(demo), corner + place) ? 1 : -3;
          return true;
        };
        const int turn = recipe_turn(option < kTurns ? option : 0);
        if (!tile_source.each_cell(at(plan_.on(demo), block), turn, weigh))
          merits[option] = kImpossible;
      }
    });
    return all;
  }

  /// Suggests the copies whose ink the outputs best bear out, for other stages to draw on.
  void near_miss(const std::vector<std::vector<Grid>>& plan_keys, const LazyTerm& lines) {
    constexpr double kLongestBits = 16;
    if (plan_.bits() + tile_.bits() > kLongestBits) return;
    std::vector<std::vector<Merits>> merits;
    merits.reserve(matcher_.demos());
    for (std::size_t demo = 0; demo < matcher_.demos(); ++demo) merits.push_back(merits_in(demo));
    std::optional<LazyTerm> best;
    double best_worth = 0;
    for (int key = 0; key < std::ssize(plan_keys); ++key) {
      if (plan_keys[key].empty()) continue;
      std::map<int, Merits> sums;
      for (std::size_t demo = 0; demo < matcher_.demos(); ++demo) {
        matcher_.spend_steps(3 * merits[demo].size());
        for (std::size_t n = 0; n < merits[demo].size(); ++n) {
          Merits& sum = sums[plan_keys[key][demo].cells[n]];
          for (int option = 0; option < kOptions; ++option) sum[option] += merits[demo][n][option];
        }
      }
      Grid table{static_cast<int>(sums.size()), 3, {}};
      const double bits = 2.0 * table.height;
      double worth = -bits;
      for (const auto& [kind, sum] : sums) {
        const auto option = static_cast<int>(std::ranges::max_element(sum) - sum.begin());
        worth += sum[option];
        const bool copies = option < kTurns;
        for (const int number :
             {kind, copies ? option : 0, copies ? kFirstRole : kFillings[option - kTurns]}) {
          table.cells.push_back(static_cast<Colour>(number));
        }
      }
      if (worth <= best_worth) continue;
      best_worth = worth;
      best = woven(LazyTerm::pair(named("KEY_NONE", key), named("KEY_NONE")), {table, bits}, lines);
    }
    if (best) matcher_.suggest(*best);
  }

  /// What lies between the blocks, if that is one colour.
  [[nodiscard]] std::optional<LazyTerm> line_colour() const {
    if (spacing_.i <= 0 && spacing_.j == 0) return LazyTerm(0);
    const Offset tile = shape_of(tile_.on(0));
    Census lines;
    const auto is_line = [&](int position, int side, int whole) {
      position -= spacing_.j;
      return position < 0 || position >= whole - 2 * spacing_.j ||
             position % (side + spacing_.i) >= side;
    };
    const Grid& output = matcher_.output(0);
    for_each_cell(output, [&](Offset place, Colour colour) {
      if (is_line(place.i, tile.i, output.height) || is_line(place.j, tile.j, output.width)) {
        lines.add(colour);
      }
    });
    if (lines.colours() != 1) return std::nullopt;
    return LazyTerm(lines.commonest());
  }

  /// By key and then by input. A key that repeats an earlier one has none.
  std::vector<std::vector<Grid>> keys_for(const LazyTerm& layer, int count) {
    std::vector<std::vector<Grid>> all;
    for (int key = 0; key < count; ++key) {
      std::vector<Grid> keys;
      for (std::size_t n = 0; n < matcher_.inputs(); ++n) {
        keys.push_back(cell_keys(layer.on(n), static_cast<CellKey>(key)));
        matcher_.spend_steps(20 + keys.back().cells.size());
      }
      const bool is_new =
          key == static_cast<int>(CellKey::kLikePlan) || std::ranges::find(all, keys) == all.end();
      all.push_back(is_new ? std::move(keys) : std::vector<Grid>());
    }
    return all;
  }

  bool see_block(RecipeRow& row, std::size_t demo, Offset block, int turn) {
    const Offset corner = corner_of(demo, block);
    std::size_t steps = 2;
    const bool holds = tile_sources_[demo].each_cell(
        at(plan_.on(demo), block), recipe_turn(turn),
        [&](Offset place, int slot, const Roles& roles) {
          ++steps;
          return row[slot].see(demo, at(matcher_.output(demo), corner + place), roles);
        });
    matcher_.spend_steps(steps);
    return holds;
  }

  /// Also fills `tile_sources_`, up to the first demo that fails.
  bool every_block_can_be_woven(CellKey tile_key) {
    return matcher_.in_every_demo([&](std::size_t demo) {
      tile_sources_.emplace_back(plan_.on(demo), tile_.on(demo), tile_key);
      matcher_.spend_steps(100 + 4 * tile_.on(demo).cells.size());
      bool can = true;
      for_each_place(plan_.on(demo), [&](Offset block) {
        bool found = false;
        for (int turn = 0; turn < kTurns && can && !found; ++turn) {
          RecipeRow row;
          found = see_block(row, demo, block, turn);
        }
        can = found;
      });
      return can;
    });
  }

  std::optional<LazyTerm> recipe_for_keys(const std::vector<Grid>& keys) {
    std::map<int, std::vector<std::pair<std::size_t, Offset>>> classes;
    std::vector<int> test_keys;
    for (std::size_t n = 0; n < keys.size(); ++n) {
      matcher_.spend_steps(2 * keys[n].cells.size());
      for_each_cell(keys[n], [&](Offset block, Colour key) {
        if (n < matcher_.demos()) {
          classes[key].emplace_back(n, block);
        } else {
          test_keys.push_back(key);
        }
      });
    }
    Recipe recipe;
    for (const auto& [key, blocks] : classes) {
      std::optional<RecipeRow> best;
      for (int turn = 0; turn < kTurns; ++turn) {
        RecipeRow row{{turn}, turn == 0 ? 0.0 : 1.5};
        if (best && best->bits() <= row.bits() + 0.5) break;
        const auto holds = [&](const auto& block) {
          return see_block(row, block.first, block.second, turn);
        };
        if (std::ranges::all_of(blocks, holds) && (!best || row.bits() < best->bits())) best = row;
      }
      if (!best) return std::nullopt;
      recipe.rows[key] = *best;
    }
    return recipe.table(test_keys);
  }

  DemoMatcher& matcher_;
  const LazyTerm& plan_;
  const LazyTerm& tile_;
  Offset spacing_;
  std::vector<TileSource> tile_sources_;
};

class Tiler {
 public:
  explicit Tiler(const RuleContext& context)
      : matcher_(context), input_(matcher_.input()), pictures_(motifs_of(matcher_)) {}

  void run() {
    for (const LazyTerm& picture : pictures_) {
      show_alone(picture);
      add_margins_to(picture);
    }
    for (const Offset spacing : kSpacings) {
      for (const LazyTerm& picture : pictures_) {
        weave_with_constant(picture, spacing);
        for (const LazyTerm& other : pictures_) weave_if_shapes_agree(picture, other, spacing);
      }
    }
    if (matcher_.problem().keeps_shape()) paint_panels();
    for (const LazyTerm& picture : pictures_) {
      if (!matcher_.wants(picture.bits() + kCallBits)) continue;
      dye(picture);
      weave_with_turns(picture);
      if (!matcher_.problem().keeps_shape()) weave_with_counts(picture);
    }
    if (!matcher_.has_fit()) gather_fixed_cells();
  }

 private:
  /// Turned, or cut down to the part that repeats.
  void show_alone(const LazyTerm& picture) {
    for (int turn = kNoTurn; turn >= 0; --turn) {
      const Grid& own = picture.on(0);
      const Offset shape = swaps_sides(turn) ? Offset{own.width, own.height} : shape_of(own);
      if (shape == shape_of(matcher_.output(0)))
        matcher_.offer_recoloured(turned_guess(picture, turn));
    }
    if (picture.on(0).cells.size() > matcher_.output(0).cells.size()) {
      matcher_.offer_recoloured(call("smallest_tile", {picture}));
    }
  }

  /// `figure` in the colours of another picture that is spread over it.
  void dye(const LazyTerm& figure) {
    if (!matcher_.has_output_shape(figure)) return;
    for (const LazyTerm& palette : pictures_) {
      if (&palette == &figure || palette.on(0).cells.size() > figure.on(0).cells.size()) continue;
      for (const std::string_view how : {"stretch_to", "tile_to", "mirror_to"}) {
        const LazyTerm spread = call(how, {palette, figure.shape()});
        if (matcher_.wants(spread.bits()) && matcher_.offer_blends(spread, figure)) return;
      }
    }
  }

  /// Each panel in the colour of one cell of a picture.
  void paint_panels() {
    const LazyTerm sheet =
        call("cut_at_lines", {input_, named("WHOLE_LINES"), named("CLEAR")}).costing(1);
    if (sheet.on(0).cells.empty()) return;
    const Lattice lattice = lattice_of(sheet.on(0));
    for (const LazyTerm& plan : pictures_) {
      if (shape_of(plan.on(0)) != Offset{lattice.height(), lattice.width()}) continue;
      matcher_.offer_recoloured(over(input_, call("paint_panels", {sheet, plan})));
    }
  }

  /// The picture as the tile, and turned as the plan.
  void weave_with_turns(const LazyTerm& picture) {
    if (!shapes_agree(picture, picture, {})) return;
    for (int turn = 0; turn < kNoTurn && !matcher_.has_fit(); ++turn) {
      weave_if_shapes_agree(turned_guess(picture, turn), picture, {});
    }
  }

  void add_margins_to(const LazyTerm& picture) {
    for (const LazyTerm& margins : matcher_.margins_for(picture)) {
      for (int edging = 0; edging < static_cast<int>(Edging::kEnd); ++edging) {
        matcher_.offer_recoloured(
            call("add_margins", {picture, margins, named("EDGE_CLEAR", edging)}));
      }
    }
  }

  [[nodiscard]] bool shapes_agree(const LazyTerm& plan, const LazyTerm& tile,
                                  Offset spacing) const {
    return matcher_.in_every_demo([&](std::size_t demo) {
      const Offset tiles = shape_of(plan.on(demo)), shape = shape_of(tile.on(demo));
      return tiles.i > 0 && std::min(shape.i, shape.j) + std::min(spacing.i, 0) > 0 &&
             shape_of(matcher_.output(demo)) == Offset{spaced_side(tiles.i, shape.i, spacing),
                                                       spaced_side(tiles.j, shape.j, spacing)};
    });
  }

  void weave_if_shapes_agree(const LazyTerm& plan, const LazyTerm& tile, Offset spacing) {
    if (!shapes_agree(plan, tile, spacing) || !matcher_.wants(plan.bits() + tile.bits())) return;
    for (std::size_t n = matcher_.demos(); n < matcher_.inputs(); ++n) {
      if (plan.on(n).cells.empty() || tile.on(n).cells.empty()) return;
    }
    TilingFitter(matcher_, plan, tile, spacing).run();
  }

  /// With a blank of one shape for all inputs, as the plan and then as the tile.
  void weave_with_constant(const LazyTerm& picture, Offset spacing) {
    const Offset own = shape_of(picture.on(0)), gap{spacing.i, spacing.i};
    const Offset room = shape_of(matcher_.output(0)) + gap - Offset{spacing.j, spacing.j} * 2;
    if (std::min(own.i, own.j) + spacing.i <= 0) return;
    const Offset tiles{room.i / (own.i + gap.i), room.j / (own.j + gap.j)};
    const Offset shape = Offset{room.i / own.i, room.j / own.j} - gap;
    if (is_allowed_shape(tiles.i, tiles.j) && tiles != Offset{1, 1}) {
      weave_if_shapes_agree(LazyTerm(blank(tiles.i, tiles.j, 0), 3), picture, spacing);
    }
    if (is_allowed_shape(shape.i, shape.j) && (shape != Offset{1, 1} || spacing.i > 0)) {
      weave_if_shapes_agree(picture, LazyTerm(blank(shape.i, shape.j, 0), 3), spacing);
    }
  }

  void weave_with_counts(const LazyTerm& picture) {
    if (!matcher_.in_every_demo([&](std::size_t demo) {
          const Offset own = shape_of(picture.on(demo)), whole = shape_of(matcher_.output(demo));
          return whole.i % own.i == 0 && whole.j % own.j == 0;
        })) {
      return;
    }
    const Grid& first = matcher_.output(0);
    const Offset ratio{first.height / picture.on(0).height, first.width / picture.on(0).width};
    for (const Offset shape : {Offset{}, {ratio.i, 0}, {0, ratio.j}, {-1, -1}, ratio}) {
      for (int side = shape == ratio ? 0 : 1; side < (shape == ratio ? 1 : kCounts); ++side) {
        for (int marked = 0; marked < kCounts; ++marked) {
          const LazyTerm plan = call("counted_plan", {input_, named("NUMBER_NONE", side), shape,
                                                      named("NUMBER_NONE", marked)})
                                    .costing(marked == 0 ? 2 : 5);
          if (!shapes_agree(plan, picture, {})) break;
          weave_if_shapes_agree(plan, picture, {});
          if (marked == 0) weave_if_shapes_agree(picture, plan, {});
        }
      }
    }
  }

  /// Where all inputs have one shape, each cell of the output may copy a fixed one of the input.
  void gather_fixed_cells() {
    constexpr std::size_t kLargestInput = 100;
    const Grid &given = input_.on(0), &wanted = matcher_.output(0);
    const auto is_like = [](const Grid& model) {
      return [&model](const Grid& grid) { return same_shape(grid, model); };
    };
    if (given.cells.size() > kLargestInput || matcher_.demos() < 2) return;
    if (!std::ranges::all_of(matcher_.problem().inputs, is_like(given))) return;
    if (!std::ranges::all_of(matcher_.problem().outputs, is_like(wanted))) return;
    Grid rows = wanted, columns = wanted;
    double bits = 10;
    Offset last;
    for (int cell = 0; cell < std::ssize(wanted.cells); ++cell) {
      const std::optional<Offset> from = source_of(cell, last, bits);
      if (!from) return;
      rows.cells[cell] = static_cast<Colour>(from->i);
      columns.cells[cell] = static_cast<Colour>(from->j);
      if (from->i >= 0) last = *from;
    }
    matcher_.offer(call("gather_cells", {input_, LazyTerm(rows, bits), LazyTerm(columns, 0)}));
  }

  /// Of the places that always have the output cell's colour, the nearest to `last`. Each rival
  /// that differs on a test input adds to `bits`.
  std::optional<Offset> source_of(int cell, Offset last, double& bits) {
    const auto wanted = [&](std::size_t demo) { return matcher_.output(demo).cells[cell]; };
    if (matcher_.in_every_demo([&](std::size_t demo) { return wanted(demo) == wanted(0); })) {
      bits += 1;
      return Offset{-1, wanted(0)};
    }
    std::optional<Offset> best;
    Census answers;
    const auto distance = [&](Offset place) {
      return std::abs(place.i - last.i) + std::abs(place.j - last.j);
    };
    for_each_place(input_.on(0), [&](Offset place) {
      const auto gives = [&](std::size_t n) { return at(input_.on(n), place) == wanted(n); };
      if (!matcher_.in_every_demo(gives)) return;
      answers.add(at(matcher_.problem().inputs.back(), place));
      if (!best || distance(place) < distance(*best)) best = place;
    });
    matcher_.spend_steps(input_.on(0).cells.size());
    bits += answers.colours() > 1 ? 8 : 1.5;
    return best;
  }

  DemoMatcher matcher_;
  LazyTerm input_;
  std::vector<LazyTerm> pictures_;
};

}  // namespace
}  // namespace arcbatt::search::patterns

void arcbatt::search::deduce_tilings(const RuleContext& context) { patterns::Tiler(context).run(); }
