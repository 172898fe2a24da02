#include "search/rules/summaries/cuttings.hpp"

#include "ops/digests.hpp"
#include "ops/layers.hpp"
#include "ops/legends.hpp"

namespace arcbatt::search::summaries {
namespace {

using ops::Offset;
using ops::Refit;
using ops::shape_of;

constexpr std::size_t kMostCuttings = 1000;

/// Something to make of a cutting `_0`, such as the part of a legend that matters.
struct Variant {
  const char* pattern;
  double bits;
  Grid (*make)(const Grid&);
};

template <int kTurn>
Grid turn(const Grid& grid) {
  return ops::turned(grid, kTurn);
}
template <Refit kSide>
Grid end_row(const Grid& grid) {
  return ops::refit(grid, {1, grid.width}, kSide);
}
template <Refit kSide>
Grid end_column(const Grid& grid) {
  return ops::refit(grid, {grid.height, 1}, kSide);
}
constexpr auto kFirst = static_cast<Refit>(ops::Anchor::kTopLeft);
constexpr auto kLast = static_cast<Refit>(ops::Anchor::kBottomRight);

constexpr std::array<Variant, 14> kVariants = {{
    {"foreground(_0)", 3, ops::foreground},
    {"drop_lines(_0, EMPTY_OR_REPEATED)", 3,
     [](const Grid& grid) { return ops::drop_lines(grid, ops::DroppedLines::kEmptyAndRepeats); }},
    {"refit(_0, (2, 2), BY_WIDENING)", 4,
     [](const Grid& grid) {
       return ops::refit(grid, {2, 2}, Refit::kWidened);
     }},
    {"refit(_0, (1, width(_0)), HELD_TOP_LEFT)", 4, end_row<kFirst>},
    {"refit(_0, (height(_0), 1), HELD_TOP_LEFT)", 4, end_column<kFirst>},
    {"refit(_0, (1, width(_0)), HELD_BOTTOM_RIGHT)", 5, end_row<kLast>},
    {"refit(_0, (height(_0), 1), HELD_BOTTOM_RIGHT)", 5, end_column<kLast>},
    {"vmirror(_0)", 4, turn<ops::kVmirror>},
    {"hmirror(_0)", 4, turn<ops::kHmirror>},
    {"rot180(_0)", 5, turn<ops::kRot180>},
    {"rot90(_0)", 5, turn<ops::kRot90>},
    {"rot270(_0)", 5, turn<ops::kRot270>},
    {"dmirror(_0)", 6, turn<ops::kDmirror>},
    {"cmirror(_0)", 7, turn<ops::kCmirror>},
}};

/// A way to combine a cutting `_0` of the output's shape with another, `_1`.
struct Pairing {
  const char* pattern;
  double bits;
  Grid (*make)(const Grid&, const Grid&);
};

template <int kMargin>
Grid inset_by(const Grid& base, const Grid& other) {
  return ops::inset(base, other, kMargin);
}
template <Refit kHow>
Grid refit_to(const Grid& base, const Grid& other) {
  return ops::refit(other, shape_of(base), kHow);
}
template <int kDown, int kRight>
Grid recolour_by(const Grid& base, const Grid& other) {
  return ops::overlay(base, ops::by_legend(base, other, {kDown, kRight}));
}
constexpr auto stretch_to = refit_to<Refit::kStretched>;

constexpr std::array<Pairing, 16> kPairings = {{
    {"inset(_0, _1, -1)", 2, inset_by<-1>},
    {"inset(_0, _1, 0)", 2, inset_by<0>},
    {"inset(_0, _1, 1)", 2, inset_by<1>},
    {"refit(_1, shape(_0), BY_STRETCHING)", 2, stretch_to},
    {"refit(_1, shape(_0), BY_REPEATING)", 4, refit_to<Refit::kRepeated>},
    {"refit(_1, shape(_0), BY_WIDENING)", 4, refit_to<Refit::kWidened>},
    {"overlay(_0, refit(_1, shape(_0), BY_WIDENING))", 4,
     [](const Grid& a, const Grid& b) { return ops::overlay(a, refit_to<Refit::kWidened>(a, b)); }},
    {"overlay(refit(_1, shape(_0), BY_STRETCHING), _0)", 3,
     [](const Grid& a, const Grid& b) { return ops::overlay(stretch_to(a, b), a); }},
    {"within(refit(_1, shape(_0), BY_STRETCHING), _0)", 2,
     [](const Grid& a, const Grid& b) { return ops::within(stretch_to(a, b), a); }},
    {"within(refit(_1, shape(_0), BY_REPEATING), _0)", 4,
     [](const Grid& a, const Grid& b) { return ops::within(refit_to<Refit::kRepeated>(a, b), a); }},
    {"within(_0, refit(_1, shape(_0), BY_STRETCHING))", 2,
     [](const Grid& a, const Grid& b) { return ops::within(a, stretch_to(a, b)); }},
    {"outside(_0, refit(_1, shape(_0), BY_STRETCHING))", 4,
     [](const Grid& a, const Grid& b) { return ops::outside(a, stretch_to(a, b)); }},
    {"overlay(_0, by_legend(_0, _1, RIGHT))", 3, recolour_by<0, 1>},
    {"overlay(_0, by_legend(_0, _1, LEFT))", 3, recolour_by<0, -1>},
    {"overlay(_0, by_legend(_0, _1, DOWN))", 4, recolour_by<1, 0>},
    {"overlay(_0, by_legend(_0, _1, UP))", 4, recolour_by<-1, 0>},
}};

}  // namespace

bool CropCombiner::add(std::vector<Grid> grids, const Term& term, double bits) {
  const Problem& problem = context_.problem;
  context_.budget.spend(2 + grids.size() * grids[0].cells.size() / 400);
  if (std::ranges::any_of(grids, [](const Grid& grid) { return grid.cells.empty(); }) ||
      !seen_.insert(hash_of_grids(grids)).second) {
    return false;
  }
  const bool has_shape =
      std::equal(problem.outputs.begin(), problem.outputs.end(), grids.begin(), ops::same_shape);
  cuttings_.push_back({std::move(grids), term, bits, has_shape});
  return true;
}

void CropCombiner::keep(const Figure& figure) {
  constexpr double kMostBitsToVary = 8;
  if (cuttings_.size() >= kMostCuttings) return;
  std::vector<Grid> grids;
  grids.reserve(context_.problem.inputs.size());
  for (std::size_t n = 0; n < context_.problem.inputs.size(); ++n) grids.push_back(figure.make(n));
  const Term whole = figure.term();
  if (!add(grids, whole, figure.bits) || figure.bits > kMostBitsToVary) return;
  for (const Variant& variant : kVariants) {
    std::vector<Grid> varied;
    varied.reserve(grids.size());
    for (const Grid& grid : grids) varied.push_back(variant.make(grid));
    add(std::move(varied), term(variant.pattern, {whole}), figure.bits + variant.bits);
  }
}

void CropCombiner::combine(double bits) {
  for (Cutting& base : cuttings_) {
    const Grid& output = context_.problem.outputs[0];
    if (output.height % base.grids[0].height != 0 || output.width % base.grids[0].width != 0)
      continue;
    context_.budget.spend(1 + cuttings_.size() / 200);
    base.is_paired.resize(cuttings_.size());
    for (std::size_t n = 0; n < cuttings_.size() && !context_.budget.is_spent(); ++n) {
      const Cutting& other = cuttings_[n];
      if (base.is_paired[n] || base.bits + other.bits > bits || &other == &base) continue;
      base.is_paired[n] = true;
      base.has_output_shape ? pair(base, other) : multiply(base, other);
    }
  }
}

void CropCombiner::pair(const Cutting& base, const Cutting& other) {
  for (const Pairing& pairing : kPairings) {
    finisher_.offer({[&](std::size_t n) { return pairing.make(base.grids[n], other.grids[n]); },
                     [&] {
                       return term(pairing.pattern, {base.term, other.term});
                     },
                     base.bits + other.bits + pairing.bits + 3});
  }
}

void CropCombiner::multiply(const Cutting& plan, const Cutting& tile) {
  const auto shape_in = [&](std::size_t n) {
    return Offset{plan.grids[n].height * tile.grids[n].height,
                  plan.grids[n].width * tile.grids[n].width};
  };
  for (std::size_t n = 0; n < context_.problem.demos(); ++n) {
    if (shape_in(n) != shape_of(context_.problem.outputs[n])) return;
  }
  for (const bool plan_shows : {true, false}) {
    const auto make = [&](std::size_t n) {
      const Grid large = ops::refit(plan.grids[n], shape_in(n), Refit::kStretched);
      const Grid tiled = ops::refit(tile.grids[n], shape_in(n), Refit::kRepeated);
      if (large.cells.empty()) return Grid();
      return plan_shows ? ops::within(large, tiled) : ops::within(tiled, large);
    };
    const auto make_term = [&] {
      const Term shape = term("multiply(shape(_0), shape(_1))", {plan.term, tile.term});
      return term(plan_shows ? "within(_0, _1)" : "within(_1, _0)",
                  {term("refit(_0, _1, BY_STRETCHING)", {plan.term, shape}),
                   term("refit(_0, _1, BY_REPEATING)", {tile.term, shape})});
    };
    finisher_.offer({make, make_term, plan.bits + tile.bits + 5});
  }
}

/// The corners of the input in the first output's shape, and its halves.
void CropCombiner::keep_windows() {
  const Problem& problem = context_.problem;
  const Offset fixed = shape_of(problem.outputs[0]);
  const auto keep_window = [&](const Term& shape, auto shape_for) {
    for (int anchor = 0; anchor < static_cast<int>(ops::Anchor::kEnd); ++anchor) {
      std::vector<Grid> grids;
      grids.reserve(problem.inputs.size());
      for (const Grid& input : problem.inputs) {
        grids.push_back(ops::refit(input, shape_for(input), static_cast<Refit>(anchor)));
      }
      add(std::move(grids), term("refit(I, _0, _1)", {shape, name_in(ops::kRefitWords, anchor)}),
          5);
    }
  };
  keep_window(Term::tuple({fixed.i, fixed.j}), [&](const Grid&) { return fixed; });
  for (const Offset parts : {Offset{2, 1}, {1, 2}, {2, 2}}) {
    keep_window(term("divide(shape(I), (_0, _1))", {parts.i, parts.j}), [&](const Grid& input) {
      return Offset{input.height / parts.i, input.width / parts.j};
    });
  }
}

void CropCombiner::choose() {
  constexpr std::size_t kMostChoices = 4;
  constexpr int kOpen = -1;
  const Problem& problem = context_.problem;
  keep_windows();
  std::vector<int> labels(problem.demos(), kOpen);
  std::vector<ops::Colour> grounds;
  grounds.reserve(problem.inputs.size());
  for (const Grid& input : problem.inputs) grounds.push_back(ops::Census(input).commonest());
  const auto answers = [&](const Cutting& cutting, std::size_t n) {
    return labels[n] == kOpen && ops::same_shape(cutting.grids[n], problem.outputs[n]) &&
           ops::flatten(cutting.grids[n], grounds[n]) == problem.outputs[n];
  };
  Explanations pictures;
  while (std::ranges::count(labels, kOpen) > 0) {
    const Cutting* best = nullptr;
    double cheapest = 0;
    for (const Cutting& cutting : cuttings_) {
      int count = 0;
      for (std::size_t n = 0; n < labels.size(); ++n) count += answers(cutting, n) ? 1 : 0;
      if (count == 0 || (best != nullptr && (cutting.bits + 4) / count >= cheapest)) continue;
      best = &cutting;
      cheapest = (cutting.bits + 4) / count;
    }
    context_.budget.spend(cuttings_.size() / 8);
    if (best == nullptr || pictures.size() == kMostChoices) return;
    for (std::size_t n = 0; n < labels.size(); ++n) {
      if (answers(*best, n)) labels[n] = static_cast<int>(pictures.size());
    }
    pictures.push_back({term("flatten(_0, mostcolor(I))", {best->term}), best->bits + 2});
  }
  if (pictures.size() > 1) choose_by_key(context_, catalogue_, finisher_, labels, pictures);
}

}  // namespace arcbatt::search::summaries
