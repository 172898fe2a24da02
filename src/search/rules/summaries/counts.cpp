// Outputs that show a number, a colour or a class.

#include <numeric>

#include "ops/digests.hpp"
#include "search/rules/summaries/finisher.hpp"

namespace arcbatt::search::summaries {
namespace {

using ops::Census;
using ops::Kind;
using ops::Offset;

/// So few cells are soon matched by chance.
constexpr double kThinEvidenceBits = 6;

template <class Read>
std::vector<int> of_outputs(const Problem& problem, Read read) {
  std::vector<int> values;
  values.reserve(problem.demos());
  for (const Grid& output : problem.outputs) values.push_back(read(output));
  return values;
}

void depict_plainly(const Problem& problem, Finisher& finisher) {
  const auto heights = of_outputs(problem, [](const Grid& grid) { return grid.height; });
  const auto widths = of_outputs(problem, [](const Grid& grid) { return grid.width; });
  const Explanations colours =
      finisher.explain_colour(of_outputs(problem, [](const Grid& grid) { return grid.cells[0]; }));
  if (colours.empty()) return;
  const Explanations rows = finisher.explain_amount(heights);
  if (heights == widths) {
    finisher.propose("canvas(_0, (_1, _1))", {colours, rows}, kThinEvidenceBits);
  } else {
    finisher.propose("canvas(_0, (_1, _2))", {colours, rows, finisher.explain_amount(widths)},
                     kThinEvidenceBits);
  }
}

void depict_diagonally(const Problem& problem, Finisher& finisher) {
  const auto is_diagonal = [](const Grid& grid) {
    const Census census(grid);
    return grid.height == grid.width && std::ranges::count(census.counts, grid.height) > 0;
  };
  if (!std::ranges::all_of(problem.outputs, is_diagonal)) return;
  const auto sides = of_outputs(problem, [](const Grid& grid) { return grid.height; });
  for (const Explanation& side : finisher.explain_amount(sides)) {
    finisher.offer(Term::call("diagonal_line", {side.term}), side.bits + 3);
  }
}

/// The usual orders of a grid's places: by rows, snaking and at every second place, from each
/// corner, and with the bits of each.
std::vector<std::pair<Grid, double>> usual_orders(Offset shape) {
  std::vector<std::pair<Grid, double>> orders;
  for (int turn = ops::kNoTurn; turn >= 0; --turn) {
    const Offset own = ops::swaps_sides(turn) ? Offset{shape.j, shape.i} : shape;
    Grid list = ops::blank(1, own.i * own.j);
    std::iota(list.cells.begin(), list.cells.end(), 0);
    const double bits = turn == ops::kNoTurn ? 1 : 4;
    Grid rows = ops::refit(list, own, ops::Refit::kWrapped);
    orders.emplace_back(ops::turned(rows, turn), bits);
    orders.emplace_back(ops::turned(ops::refit(list, own, ops::Refit::kSnaked), turn), bits + 2);
    for (ops::Colour& rank : rows.cells) rank = rank % 2 == 0 ? rank / 2 : -1;
    orders.emplace_back(ops::turned(rows, turn), bits + 2);
  }
  return orders;
}

/// The places that are the most often inked come first.
Grid learnt_order(const std::vector<Grid>& inks) {
  Grid order = inks[0];
  std::vector<int> uses(order.cells.size());
  for (const Grid& ink : inks) std::ranges::transform(uses, ink.cells, uses.begin(), std::plus());
  ops::Colour rank = 0;
  for (const int place : ops::order_by(uses, true)) order.cells[place] = rank++;
  return order;
}

/// Outputs of one shape, in which the first so many places differ from `ground`.
void depict_as_places(const Problem& problem, const std::vector<int>& ground, Finisher& finisher) {
  std::vector<Grid> inks;
  std::vector<int> counts;
  for (std::size_t n = 0; n < problem.demos(); ++n) {
    Grid& ink = inks.emplace_back(problem.outputs[n]);
    for (ops::Colour& cell : ink.cells) cell = cell == ground[n] ? ops::kClear : 1;
    counts.push_back(Census(ink).cells());
  }
  if (std::ranges::min(counts) == std::ranges::max(counts)) return;
  auto orders = usual_orders(ops::shape_of(inks[0]));
  orders.emplace_back(learnt_order(inks), 2.0 * std::ranges::max(counts) + 4);
  std::erase_if(orders, [&](const auto& order) {
    return !std::ranges::equal(inks, counts, [&](const Grid& ink, int count) {
      return ops::first_places({order.first}, count) == ink;
    });
  });
  if (orders.empty()) return;
  std::vector<int> colours;
  for (std::size_t n = 0; n < problem.demos(); ++n) {
    Census census(problem.outputs[n]);
    census.counts[ground[n]] = 0;
    colours.push_back(counts[n] == 0 ? Finisher::kAny : census.commonest());
  }
  std::ranges::stable_sort(orders, {}, [](const auto& order) { return order.second; });
  Explanations tables;
  for (const auto& [order, bits] : orders) {
    if (tables.empty() || order != orders[0].first) tables.push_back({order, bits});
  }
  finisher.propose("flatten(tint(first_places(_0, _1), _2), _3)",
                   {tables, finisher.explain_amount(counts), finisher.explain_colour(colours),
                    finisher.explain_colour(ground)},
                   kThinEvidenceBits);
}

/// Outputs of one pattern, whose parts take their colours from the input.
void depict_as_emblem(const Problem& problem, Finisher& finisher) {
  constexpr std::size_t kMostParts = 6;
  Grid pattern = problem.outputs[0];
  Lists parts;
  for (std::size_t cell = 0; cell < pattern.cells.size(); ++cell) {
    const auto colours = of_outputs(problem, [&](const Grid& grid) { return grid.cells[cell]; });
    const std::size_t part = std::ranges::find(parts, colours) - parts.begin();
    if (part == kMostParts) return;
    if (part == parts.size()) parts.push_back(colours);
    pattern.cells[cell] = static_cast<ops::Colour>(part);
  }
  if (parts.size() == 1) return;
  // The legend's keys lie above its colours, and the pattern is the last hole.
  std::string keys = "0";
  std::string names = "_0";
  std::vector<Explanations> holes;
  for (const std::vector<int>& colours : parts) {
    if (!holes.empty()) {
      keys.append(", ").append(std::to_string(holes.size()));
      names.append(", _").append(std::to_string(holes.size()));
    }
    if (holes.emplace_back(finisher.explain_colour(colours)).empty()) return;
  }
  const std::string own = "_" + std::to_string(holes.size());
  holes.push_back({{pattern}});
  finisher.propose(
      "overlay(" + own + ", by_legend(" + own + ", ((" + keys + "), (" + names + ")), DOWN))",
      holes, kThinEvidenceBits + 3.0 * static_cast<double>(parts.size()));
}

/// The colour of each column, if each has just one besides the ground in all the charts.
std::vector<int> bar_colours(const Problem& problem, int turn) {
  std::vector<int> colours;
  for (std::size_t n = 0; n < problem.demos(); ++n) {
    const Grid chart = ops::turned(problem.outputs[n], turn);
    const ops::Colour ground = Census(problem.inputs[n]).commonest();
    if (n == 0) colours.assign(chart.width, ops::kClear);
    if (chart.width != std::ssize(colours)) return {};
    for (std::size_t cell = 0; cell < chart.cells.size(); ++cell) {
      int& known = colours[cell % colours.size()];
      const ops::Colour own = chart.cells[cell];
      if (own == ground || own == 0) continue;
      if (known != ops::kClear && known != own) return {};
      known = own;
    }
  }
  return colours;
}

/// Which label goes with each value of a quantity.
struct Classes {
  std::vector<int> keys;
  std::vector<int> outputs;  ///< The label of each. One more is for any other key.
  double bits = 0;
};

std::optional<Classes> classify(const std::vector<int>& labels, const Quantity& quantity) {
  Classes classes;
  for (std::size_t n = 0; n < labels.size(); ++n) {
    const std::size_t row =
        std::ranges::find(classes.keys, quantity.values[n]) - classes.keys.begin();
    if (row < classes.keys.size() && classes.outputs[row] != labels[n]) return std::nullopt;
    if (row < classes.keys.size()) continue;
    classes.keys.push_back(quantity.values[n]);
    classes.outputs.push_back(labels[n]);
  }
  const auto rows_of = [&](int label) { return std::ranges::count(classes.outputs, label); };
  const auto is_unseen = [&](int key) { return std::ranges::count(classes.keys, key) == 0; };
  const int usual = std::ranges::max(classes.outputs, {}, rows_of);
  const bool needs_default = std::ranges::any_of(quantity.values, is_unseen);
  if (needs_default && rows_of(usual) == 1) return std::nullopt;
  classes.bits = quantity.bits + 4.0 * static_cast<double>(classes.keys.size()) +
                 (needs_default ? 5 : 0) + (classes.keys.size() == labels.size() ? 14 : 0);
  if (needs_default) classes.outputs.push_back(usual);
  return classes;
}

void depict_by_table(const RuleContext& context, const Catalogue& catalogue, Finisher& finisher) {
  const Problem& problem = context.problem;
  std::vector<Grid> seen;
  const std::vector<int> labels = of_outputs(problem, [&](const Grid& output) {
    const auto label = static_cast<int>(std::ranges::find(seen, output) - seen.begin());
    if (label == std::ssize(seen)) seen.push_back(output);
    return label;
  });
  if (seen.size() == 1 || seen.size() == labels.size()) return;
  // Only a demo that repeats an output can confirm the table.
  const double bits = kThinEvidenceBits + 12.0 / static_cast<double>(labels.size() - seen.size());
  Explanations pictures;
  for (const Grid& output : seen)
    pictures.push_back({output, bits / static_cast<double>(seen.size())});
  choose_by_key(context, catalogue, finisher, labels, pictures);
}

}  // namespace

void choose_by_key(const RuleContext& context, const Catalogue& catalogue, Finisher& finisher,
                   const std::vector<int>& labels, const Explanations& pictures) {
  double bits = 0;
  for (const Explanation& picture : pictures) bits += picture.bits;
  std::vector<std::pair<Classes, const Quantity*>> best;
  for (const Kind kind : {Kind::kColour, Kind::kAmount, Kind::kClass, Kind::kCode}) {
    for (const Quantity& quantity : catalogue.quantities(kind)) {
      if (auto classes = classify(labels, quantity)) best.emplace_back(*classes, &quantity);
    }
    context.budget.spend(catalogue.quantities(kind).size() / 10);
  }
  std::ranges::stable_sort(best, {}, [](const auto& one) { return one.first.bits; });
  constexpr std::size_t kMostTables = 6;
  for (const auto& [classes, quantity] :
       std::span(best).first(std::min(best.size(), kMostTables))) {
    std::vector<Term> shown;
    shown.reserve(classes.outputs.size());
    for (const int label : classes.outputs) shown.push_back(pictures[label].term);
    finisher.propose("picture_for(_0, _1, _2)",
                     {{{quantity->term()}}, {{classes.keys}}, {{Term::tuple(shown)}}},
                     classes.bits + bits);
  }
}

void chart_colours(const Problem& problem, Finisher& finisher) {
  for (const int turn : {ops::kNoTurn, ops::kDmirror}) {
    const std::vector<int> colours = bar_colours(problem, turn);
    if (colours.size() < 2 || colours.size() > 10) continue;
    const bool stands = turn == ops::kNoTurn;
    for (const char* side :
         {stands ? "_0" : "dmirror(_0)", stands ? "hmirror(_0)" : "dmirror(hmirror(_0))"}) {
      for (const ops::Reading reading :
           {ops::Reading::kCorners, ops::Reading::kSides, ops::Reading::kCells}) {
        finisher.offer(term(side, {term("count_colours(I, _0, _1)", {reading, colours})}),
                       kCallBits + 2.0 * static_cast<double>(colours.size()));
      }
    }
  }
}

void depict_quantities(const RuleContext& context, const Catalogue& catalogue, Finisher& finisher) {
  constexpr std::size_t kMostPlaces = 127;
  const Problem& problem = context.problem;
  depict_by_table(context, catalogue, finisher);
  const int colours = std::ranges::max(
      of_outputs(problem, [](const Grid& grid) { return Census(grid).colours(); }));
  if (colours == 1) depict_plainly(problem, finisher);
  if (colours == 2) depict_diagonally(problem, finisher);
  const Grid& first = problem.outputs[0];
  const auto is_like_first = [&](const Grid& grid) { return ops::same_shape(grid, first); };
  if (first.cells.size() > kMostPlaces || !std::ranges::all_of(problem.outputs, is_like_first)) {
    return;
  }
  if (problem.demos() > 1) depict_as_emblem(problem, finisher);
  if (colours != 2) return;
  const std::vector<int> black(problem.demos(), 0);
  std::vector<int> backgrounds;
  backgrounds.reserve(problem.demos());
  for (std::size_t n = 0; n < problem.demos(); ++n) {
    backgrounds.push_back(Census(problem.inputs[n]).commonest());
  }
  depict_as_places(problem, black, finisher);
  if (backgrounds != black) depict_as_places(problem, backgrounds, finisher);
  context.budget.spend(20);
}

}  // namespace arcbatt::search::summaries
