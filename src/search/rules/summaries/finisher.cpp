#include "search/rules/summaries/finisher.hpp"

#include <bit>
#include <cstdlib>

#include "ops/digests.hpp"
#include "ops/layers.hpp"

namespace arcbatt::search::summaries {
namespace {

using ops::Kind;
using ops::kNoTurn;
using ops::kTurns;
using ops::Offset;
using ops::Refit;

/// A new shape, unless `refit` is `kEnd`, and then a turn.
struct Step {
  Refit refit = Refit::kEnd;
  int turn = kNoTurn;

  [[nodiscard]] double bits() const {
    if (refit == Refit::kEnd) return turn == kNoTurn ? 0 : 5;
    return 3 + ops::kRefitWords[static_cast<int>(refit)].bits + (turn == kNoTurn ? 0 : 3);
  }
  /// The shape to refit to, for an output of this shape.
  [[nodiscard]] Offset before_turn(Offset shape) const {
    return ops::swaps_sides(turn) ? Offset{shape.j, shape.i} : shape;
  }
};

/// The turns, the ways to refit, and then a list wrapped or snaked from every other corner.
constexpr int kFirstWrap = kTurns + static_cast<int>(Refit::kEnd);
constexpr int kStepCount = kFirstWrap + 2 * kNoTurn;
constexpr int kStretch = kTurns + static_cast<int>(Refit::kStretched);
constexpr Step step_at(int n) {
  if (n < kTurns) return {Refit::kEnd, n};
  if (n < kFirstWrap) return {static_cast<Refit>(n - kTurns)};
  return {n - kFirstWrap < kNoTurn ? Refit::kWrapped : Refit::kSnaked, (n - kFirstWrap) % kNoTurn};
}

constexpr std::array<const char*, kNoTurn> kTurnNames = {"hmirror", "dmirror", "vmirror", "cmirror",
                                                         "rot90",   "rot180",  "rot270"};
constexpr std::size_t kMostUnfinished = 6;
constexpr std::size_t kMostNearMisses = 3;

/// Whether it could take a figure to this shape, and is the plainest way to do so.
bool suits(Refit refit, Offset from, Offset to) {
  const bool shrinks = to.i <= from.i && to.j <= from.j;
  switch (refit) {
    case Refit::kEnd: return to == from;
    case Refit::kRepeated:
    case Refit::kReflected: return to.i >= from.i && to.j >= from.j;
    case Refit::kSpaced: return (to.i + 1) % (from.i + 1) == 0 && (to.j + 1) % (from.j + 1) == 0;
    case Refit::kWrapped:
    case Refit::kSnaked: return from.i == 1 && from.j <= to.i * to.j;
    case Refit::kVoted:
    case Refit::kPooled: return shrinks && 2 * to.i * to.j <= from.i * from.j;
    case Refit::kCornered: return shrinks && to.i > 1 && to.j > 1;
    default: return true;
  }
}

bool agrees(const std::vector<int>& wanted, const std::vector<int>& values) {
  return std::equal(wanted.begin(), wanted.end(), values.begin(),
                    [](int want, int value) { return want == Finisher::kAny || want == value; });
}

/// Keeps the two of fewest bits, and makes a term only for those.
template <class Make>
void keep_best(Explanations& best, double bits, Make make) {
  const auto place = std::ranges::upper_bound(best, bits, {}, &Explanation::bits);
  if (place - best.begin() >= 2) return;
  best.insert(place, {make(), bits});
  if (best.size() > 2) best.pop_back();
}

/// `times` is 0 if `wanted` is no small multiple of the values plus a small constant.
struct Line {
  int times = 0;
  int plus = 0;

  Line(const std::vector<int>& wanted, const std::vector<int>& values, int most_plus) {
    for (const int factor : {1, 2, 3, 4, -1}) {
      plus = wanted[0] - factor * values[0];
      const auto is_on = [&](int want, int value) { return want == factor * value + plus; };
      if ((factor < 0 || std::abs(plus) <= most_plus) &&
          std::equal(wanted.begin(), wanted.end(), values.begin(), is_on)) {
        times = factor;
        return;
      }
    }
  }

  [[nodiscard]] double bits() const {
    return (times == 1  ? 0
            : times < 0 ? 7
                        : 2 + times) +
           (plus == 0 ? 0 : 3 + std::min(std::abs(plus), 3));
  }
  [[nodiscard]] Term of(const Term& value) const {
    const Term product = times == 1 ? value : Term::call("multiply", {value, times});
    return plus == 0 ? product : Term::call("add", {product, plus});
  }
};

std::optional<int> constant_of(const std::vector<int>& wanted) {
  const int most = std::ranges::max(wanted);
  return agrees(wanted, std::vector<int>(wanted.size(), most)) ? std::optional(most) : std::nullopt;
}

}  // namespace

Explanations Finisher::explain_colour(const std::vector<int>& wanted) const {
  Explanations best;
  const std::optional<int> constant = constant_of(wanted);
  if (constant == kAny) return {{term("mostcolor(I)"), 0}};
  if (constant) best.push_back({*constant, *constant == 0 ? 0.5 : kLiteralBits});
  const std::vector<Quantity>& colours = catalogue_.quantities(Kind::kColour);
  for (const Quantity& colour : colours) {
    if (constant && std::ranges::count(colour.values, *constant) == std::ssize(colour.values))
      continue;
    if (agrees(wanted, colour.values)) keep_best(best, colour.bits, [&] { return colour.term(); });
  }
  context_.budget.spend(1 + colours.size() / 400);
  return best;
}

Explanations Finisher::explain_amount(const std::vector<int>& wanted) const {
  constexpr std::size_t kMostPaired = 40;
  if (const std::optional<int> constant = constant_of(wanted)) {
    return {{*constant, *constant == 1 ? 1 : 2.0}};
  }
  Explanations best;
  const std::vector<Quantity>& amounts = catalogue_.quantities(Kind::kAmount);
  for (const Quantity& amount : amounts) {
    const Line line(wanted, amount.values, 2);
    if (line.times == 0) continue;
    keep_best(best, amount.bits + line.bits(), [&] { return line.of(amount.term()); });
  }
  const auto paired = std::span(amounts).first(std::min(amounts.size(), kMostPaired));
  for (const Quantity& a : paired) {
    for (const Quantity& b : paired) {
      const auto try_pair = [&](const char* name, auto combine) {
        for (std::size_t n = 0; n < wanted.size(); ++n) {
          if (combine(a.values[n], b.values[n]) != wanted[n]) return;
        }
        keep_best(best, a.bits + b.bits + 5, [&] {
          return Term::call(name, {a.term(), b.term()});
        });
      };
      try_pair("subtract", std::minus());
      if (&a <= &b) try_pair("multiply", std::multiplies());
    }
  }
  context_.budget.spend(3 + amounts.size() / 100);
  return best;
}

void Finisher::propose(std::string_view pattern, const std::vector<Explanations>& holes,
                       double bits) {
  if (std::ranges::any_of(holes, &Explanations::empty)) return;
  for (std::size_t rival = 0; rival <= holes.size(); ++rival) {
    if (rival > 0 && holes[rival - 1].size() < 2) continue;
    std::vector<Term> terms;
    double total = kSummaryBits + bits;
    for (std::size_t n = 0; n < holes.size(); ++n) {
      const Explanation& chosen = holes[n][n + 1 == rival ? 1 : 0];
      terms.push_back(chosen.term);
      total += chosen.bits;
    }
    if (total >= context_.sink.bits_to_beat()) continue;
    const Term whole = Term::parse(pattern, terms);
    context_.budget.spend(5);
    if (proposed_.insert(whole.function_text()).second) context_.propose(whole, total);
  }
}

std::optional<Finisher::ColourMap> Finisher::map_colours(const Grid& figure, int step,
                                                         const Grid& output) {
  const auto [refit, turn] = step_at(step);
  const Offset shape = step_at(step).before_turn(ops::shape_of(output));
  if (!suits(refit, ops::shape_of(figure), shape)) return std::nullopt;
  ColourMap map{};
  map.fill(kAny);
  for (int i = 0; i < shape.i; ++i) {
    for (int j = 0; j < shape.j; ++j) {
      const ops::Colour own = refit == Refit::kEnd ? ops::at(figure, {i, j})
                                                   : ops::refitted(figure, shape, refit, {i, j});
      const ops::Colour image = ops::at(
          output, turn == kNoTurn ? Offset{i, j} : ops::turned({i, j}, turn, shape.i, shape.j));
      int& known = map[own + 1];
      if (known != kAny && known != image) return std::nullopt;
      known = image;
    }
  }
  return map;
}

void Finisher::offer(const Term& term, double bits) {
  const std::vector<Grid> grids = run_term(term, context_.problem.inputs, context_.budget);
  offer({[&](std::size_t n) { return grids[n]; }, [&] { return term; }, bits});
}

void Finisher::offer(const Figure& figure) {
  const Problem& problem = context_.problem;
  constexpr double kMostBitsToStretch = 6;
  std::uint64_t steps = (1ULL << kStepCount) - 1;
  bool has_shapes = true;
  bool divides = figure.bits <= kMostBitsToStretch;
  std::vector<Grid> grids;
  for (std::size_t n = 0; n < problem.inputs.size(); ++n) {
    const Grid& grid = grids.emplace_back(figure.make(n));
    context_.budget.spend(1 + grid.cells.size() / 300);
    if (n >= problem.demos()) continue;
    if (grid.cells.empty()) return;
    has_shapes &= ops::same_shape(grid, problem.outputs[n]);
    divides &=
        problem.outputs[n].height % grid.height == 0 && problem.outputs[n].width % grid.width == 0;
    for (std::uint64_t left = steps; left != 0; left &= left - 1) {
      const int step = std::countr_zero(left);
      if (!map_colours(grid, step, problem.outputs[n])) steps ^= 1ULL << step;
    }
    if (steps == 0 && !has_shapes && !divides) return;
  }
  const auto [entry, is_new] = offered_.try_emplace(hash_of_grids(grids), figure.bits);
  if (!is_new && entry->second <= figure.bits + 1) return;
  entry->second = figure.bits;
  if (has_shapes || divides) note_near_miss(figure, grids, has_shapes ? kNoTurn : kStretch);
  if (has_shapes) steps &= (1U << kTurns) - 1;
  for (; steps != 0; steps &= steps - 1) {
    const int step = std::countr_zero(steps);
    Match match{figure.term(), figure.bits + step_at(step).bits(), step};
    for (std::size_t n = 0; n < problem.demos(); ++n) {
      match.shapes.push_back(ops::shape_of(grids[n]));
      match.maps.push_back(*map_colours(grids[n], step, problem.outputs[n]));
    }
    if (finish(match)) continue;
    unfinished_.insert(std::ranges::upper_bound(unfinished_, match.bits, {}, &Match::bits), match);
    if (unfinished_.size() > kMostUnfinished) unfinished_.pop_back();
  }
}

void Finisher::retry() {
  std::erase_if(unfinished_, [&](const Match& match) { return finish(match); });
}

void Finisher::note_near_miss(const Figure& figure, const std::vector<Grid>& grids, int step) {
  const Problem& problem = context_.problem;
  int wrong = 0;
  int cells = 0;
  std::vector<Offset> shapes;
  for (std::size_t n = 0; n < problem.demos(); ++n) {
    const Grid& output = problem.outputs[n];
    const Grid flat = ops::flatten(ops::refit(grids[n], ops::shape_of(output), Refit::kStretched),
                                   ops::Census(problem.inputs[n]).commonest());
    // A plain picture may have few cells wrong, and yet gives a later stage nothing to work on.
    if (ops::Census(flat).colours() == 1 && ops::Census(output).colours() > 1) return;
    for (std::size_t k = 0; k < flat.cells.size(); ++k, ++cells) {
      wrong += flat.cells[k] != output.cells[k] ? 1 : 0;
    }
    shapes.push_back(ops::shape_of(grids[n]));
    context_.budget.spend(1 + flat.cells.size() / 100);
  }
  const double bits = figure.bits + step_at(step).bits();
  const double length = bits + wrong;
  const auto place =
      std::ranges::find_if(near_misses_, [&](const auto& miss) { return miss.first > length; });
  if (3 * wrong > 2 * cells || place - near_misses_.begin() >= int{kMostNearMisses}) return;
  near_misses_.insert(place, {length, {figure.term(), bits, step, shapes}});
  if (near_misses_.size() > kMostNearMisses) near_misses_.pop_back();
}

void Finisher::propose_near_misses() {
  for (const auto& [length, miss] : near_misses_) {
    propose("flatten(_0, mostcolor(I))", {explain_shape(miss)}, miss.bits + 1);
  }
}

Explanations Finisher::explain_side(const Match& match, bool is_height) const {
  const auto side_of = [](Offset shape, bool height) { return height ? shape.i : shape.j; };
  const Step step = step_at(match.step);
  const int gap = step.refit == Refit::kSpaced ? 1 : 0;
  std::vector<int> wanted;
  wanted.reserve(context_.problem.outputs.size());
  for (const Grid& output : context_.problem.outputs) {
    wanted.push_back(side_of(step.before_turn(ops::shape_of(output)), is_height));
  }
  Explanations best = explain_amount(wanted);
  // A size from elsewhere is a coincidence more often than one from the figure.
  for (Explanation& one : best) one.bits += 1;
  for (const bool by_height : {is_height, !is_height}) {
    const Term own = Term::call(by_height ? "height" : "width", {match.term});
    std::vector<int> sides;
    std::vector<int> ratios;
    std::vector<int> halves;
    for (std::size_t n = 0; n < wanted.size(); ++n) {
      const int side = sides.emplace_back(side_of(match.shapes[n], by_height));
      if ((wanted[n] + gap) % (side + gap) == 0) ratios.push_back((wanted[n] + gap) / (side + gap));
      halves.push_back((side + 1) / 2);
    }
    const double bits = by_height == is_height ? 0.5 : 3;
    if (const Line line(wanted, sides, 4); line.times > 0) {
      keep_best(best, bits + line.bits() / 2, [&] { return line.of(own); });
    } else if (halves == wanted) {
      keep_best(best, bits + 3, [&] { return term("halve(increment(_0))", {own}); });
    } else if (const Line part(sides, wanted, 0); part.times > 1) {
      keep_best(best, bits + 2, [&] { return Term::call("divide", {own, part.times}); });
    } else if (ratios.size() == wanted.size() && by_height == is_height) {
      for (const Explanation& ratio : explain_amount(ratios)) {
        keep_best(best, 2 + ratio.bits / 2, [&] {
          return term(gap == 0 ? "multiply(_0, _1)" : "decrement(multiply(increment(_0), _1))",
                      {own, ratio.term});
        });
      }
    }
  }
  return best;
}

Explanations Finisher::explain_shape(const Match& match) const {
  const Step step = step_at(match.step);
  const auto turned = [&](const Term& picture) {
    return step.turn == kNoTurn ? picture : Term::call(kTurnNames[step.turn], {picture});
  };
  if (step.refit == Refit::kEnd) return {{turned(match.term), 0}};
  Explanations best;
  const Explanations heights = explain_side(match, true);
  if (heights.empty()) return best;
  const Explanations widths = explain_side(match, false);
  for (std::size_t n = 0; !widths.empty() && n < std::max(heights.size(), widths.size()); ++n) {
    const Explanation& height = heights[std::min(n, heights.size() - 1)];
    const Explanation& width = widths[std::min(n, widths.size() - 1)];
    best.push_back({turned(Term::call("refit", {match.term, Term::tuple({height.term, width.term}),
                                                name_in(ops::kRefitWords, step.refit)})),
                    height.bits + width.bits});
  }
  return best;
}

/// For each colour that changes, a quantity or a constant that it becomes.
std::optional<Explanation> Finisher::explain_legend(const Match& match) const {
  std::vector<Term> rows;
  double bits = kCallBits;
  std::size_t uses = 0;
  int variable = 0;
  for (int colour = 0; colour < ops::kColours; ++colour) {
    std::vector<int> images;
    images.reserve(match.maps.size());
    for (const ColourMap& map : match.maps) images.push_back(map[colour + 1]);
    if (agrees(images, std::vector<int>(images.size(), colour))) continue;
    const auto seen = images.size() - std::ranges::count(images, kAny);
    // Quantities are so many that they would explain most tables by chance.
    if (!constant_of(images) && (seen < images.size() || ++variable > 2)) return std::nullopt;
    const Explanations image = explain_colour(images);
    if (image.empty()) return std::nullopt;
    rows.push_back(Term::tuple({colour, image[0].term}));
    bits += (seen == 1 ? 6 : 2) + image[0].bits;
    uses += seen;
  }
  if (rows.size() < 2 || uses == rows.size()) return std::nullopt;
  return Explanation{term("overlay(J, by_legend(J, _0, RIGHT))", {Term::tuple(rows)}), bits};
}

/// Its terms change the colours of `J`.
Explanations Finisher::explain_inks(const Match& match) const {
  const std::size_t demos = match.maps.size();
  std::vector<int> from(demos, kAny), to(demos, kAny), ink(demos, kAny);
  bool is_tint = true, is_switch = true;
  int most_changes = 0;
  for (std::size_t n = 0; n < demos; ++n) {
    int changes = 0;
    for (int colour = 0; colour < ops::kColours; ++colour) {
      const int image = match.maps[n][colour + 1];
      if (image == kAny) continue;
      is_tint &= ink[n] == kAny || ink[n] == image;
      ink[n] = image;
      if (image == colour) continue;
      is_switch &= match.maps[n][image + 1] == colour;
      from[n] = colour;
      to[n] = image;
      ++changes;
    }
    most_changes = std::max(most_changes, changes);
  }
  const Term layer = Term::name("J");
  if (most_changes == 0) return {{layer, 0}};
  Explanations best;
  const auto keep = [&](double bits, const char* name, const std::vector<Term>& arguments) {
    keep_best(best, bits, [&] { return Term::call(name, arguments); });
  };
  for (const Explanation& colour : is_tint ? explain_colour(ink) : Explanations()) {
    keep(3 + colour.bits, "tint", {layer, colour.term});
  }
  if (is_switch) keep(6, "swap_ranks", {layer});
  for (const Explanation& old : most_changes == 1 ? explain_colour(from) : Explanations()) {
    for (const Explanation& colour : explain_colour(to)) {
      keep(4 + old.bits + colour.bits, "replace", {layer, old.term, colour.term});
    }
  }
  if (const std::optional<Explanation> legend = explain_legend(match)) {
    keep_best(best, legend->bits, [&] { return legend->term; });
  }
  return best;
}

bool Finisher::finish(const Match& match) {
  context_.budget.spend(2);
  if (kSummaryBits + match.bits >= context_.sink.bits_to_beat()) return true;
  const Explanations inks = explain_inks(match);
  if (inks.empty()) return false;
  std::vector<int> ground;
  ground.reserve(match.maps.size());
  for (const ColourMap& map : match.maps) ground.push_back(map[0]);
  const Explanations grounds = explain_colour(ground);
  if (grounds.empty()) return false;
  const Explanations shapes = explain_shape(match);
  Explanations pictures;
  for (const Explanation& shape : shapes) {
    for (const Explanation& ink : inks) {
      keep_best(pictures, shape.bits + ink.bits, [&] { return ink.term.on(Term(), shape.term); });
    }
  }
  propose("flatten(_0, _1)", {pictures, grounds}, match.bits);
  return !pictures.empty();
}

}  // namespace arcbatt::search::summaries
