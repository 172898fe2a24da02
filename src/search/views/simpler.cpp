#include "search/views/simpler.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include "ops/layers.hpp"
#include "ops/panels.hpp"
#include "ops/viewpoints.hpp"
#include "search/pairs.hpp"

namespace arcbatt::search {
namespace {

using arc::Grid;
using ops::Census;
using ops::Colour;
using ops::Offset;

/// The problem with `change(grid, n)` of the input and the output of each pair `n`.
template <class Change>
Problem changed(const Problem& problem, Change change) {
  Problem result;
  for (std::size_t n = 0; n < problem.inputs.size(); ++n) {
    result.inputs.push_back(change(problem.inputs[n], n));
    if (n < problem.demos()) result.outputs.push_back(change(problem.outputs[n], n));
  }
  return result;
}

bool is_in_every(const std::vector<Grid>& grids, Colour colour) {
  return std::ranges::all_of(grids, [&](const Grid& grid) {
    return std::ranges::find(grid.cells, colour) != grid.cells.end();
  });
}

/// Numbers that say in which direction a pair's change goes.
using ChangeDirection = std::array<double, 12>;

ChangeDirection bearing_of(const Grid& input, const Grid& output) {
  ChangeDirection bearing{};
  if (!ops::same_shape(input, output)) {
    const auto sign = [](int n) { return n > 0 ? 1.0 : n < 0 ? -1.0 : 0.0; };
    bearing[0] = sign(output.height * input.width - output.width * input.height);
    bearing[1] = sign(output.height - output.width);
    return bearing;
  }
  const Grid figure = ops::foreground(input);
  const auto is_changed = [&](Offset p) { return ops::peek(input, p) != ops::peek(output, p); };
  double changes = 0;
  ops::for_each_place(input, [&](Offset place) {
    if (!is_changed(place)) return;
    ++changes;
    for (std::size_t way = 0; way < ops::kSteps.size(); ++way) {
      Offset seen = place + ops::kSteps[way];
      while (ops::peek(figure, seen, 0) == ops::kClear) seen = seen + ops::kSteps[way];
      if (ops::peek(input, seen) == ops::at(output, place)) ++bearing[way];
      if (way < 4 && ops::contains(input, seen)) ++bearing[way];
    }
    bearing[8] += is_changed(place + ops::kSteps[1]) ? 1 : 0;
    bearing[9] += is_changed(place + ops::kSteps[3]) ? 1 : 0;
    const double side = ops::at(figure, place) == ops::kClear ? 2 : -2;
    bearing[10] += side * ((place.i + 0.5) / input.height - 0.5);
    bearing[11] += side * ((place.j + 0.5) / input.width - 0.5);
  });
  for (double& number : bearing) number /= std::max(changes, 1.0);
  return bearing;
}

/// Judges ways to turn the demos by how alike they make their bearings.
class OrientationScorer {
 public:
  explicit OrientationScorer(const Problem& problem) : problem_(problem) {}

  double scatter(const std::vector<int>& turns) {
    double sum = 0;
    for (std::size_t n = 1; n < problem_.demos(); ++n) {
      for (std::size_t m = 0; m < n; ++m) {
        const ChangeDirection& a = bearing(n, turns[n]);
        const ChangeDirection& b = bearing(m, turns[m]);
        for (std::size_t k = 0; k < a.size(); ++k) sum += (a[k] - b[k]) * (a[k] - b[k]);
      }
    }
    return sum;
  }

 private:
  const ChangeDirection& bearing(std::size_t demo, int turn) {
    const auto [entry, is_new] = bearings_.try_emplace({demo, turn});
    if (is_new) {
      entry->second = bearing_of(ops::turned(problem_.inputs[demo], turn),
                                 ops::turned(problem_.outputs[demo], turn));
    }
    return entry->second;
  }

  const Problem& problem_;
  std::map<std::pair<std::size_t, int>, ChangeDirection> bearings_;
};

void add_upright(const Problem& problem, Budget& budget, std::vector<Subproblem>& subproblems) {
  constexpr std::array<std::string_view, 4> kStances = {"STANDING", "GRAIN_DOWN", "AT_FOOT",
                                                        "AT_HEAD_LEFT"};
  std::vector<Term> marks = {Term(), term("foreground(I)")};
  for (Colour colour = 0; colour < 10; ++colour) {
    if (is_in_every(problem.inputs, colour)) marks.push_back(term("only(I, _0)", {int{colour}}));
  }
  marks.push_back(term("only_rank(I, 1)"));
  marks.push_back(term("only_rank(I, -1)"));
  marks.push_back(term("full_lines(foreground(I), STRAIGHT_WAYS)"));
  std::vector<std::vector<Grid>> layers;
  layers.reserve(marks.size());
  for (const Term& mark : marks) layers.push_back(run_term(mark, problem.inputs, budget));

  OrientationScorer orientations(problem);
  std::vector<int> turns(problem.inputs.size(), ops::kNoTurn);
  const double plain = orientations.scatter(turns);
  std::set<std::vector<int>> seen;
  std::multimap<double, std::pair<View, std::vector<int>>> found;
  // The rest is the whole grid or its foreground, and only the last two stances read it.
  for (std::size_t choice = 0; choice < 6 * marks.size(); ++choice) {
    const std::size_t mark = choice / 6;
    const std::size_t rest = choice % 6 / 4;
    const std::size_t stance = choice % 6 - 2 * rest;
    for (std::size_t n = 0; n < turns.size(); ++n) {
      turns[n] = turn_to(static_cast<ops::UprightRule>(stance), layers[mark][n], layers[rest][n]);
    }
    budget.spend(2 * turns.size());
    const auto demos = std::span(turns).first(problem.demos());
    if (std::ranges::min(demos) == std::ranges::max(demos) || !seen.insert(turns).second) continue;
    const double scatter = orientations.scatter(turns);
    if (scatter >= 0.7 * plain) continue;
    const Term name = Term::name(kStances[stance]);
    const Term input = Term::name("J");
    const View view{
        term("upright(I, _0, _1, _2)", {name, marks[mark], marks[rest]}),
        term("turn_back(I, _0, _1, _2)", {name, marks[mark].on(input), marks[rest].on(input)}),
        mark < 2 ? 4.0 : 7.0, ViewKind::kUpright};
    found.emplace(scatter / plain, std::pair(view, turns));
  }
  double promise = 2;
  for (const auto& [scatter, choice] : found) {
    const auto turn = [&all = choice.second](const Grid& grid, std::size_t n) {
      return ops::turned(grid, all[n]);
    };
    subproblems.push_back({choice.first, changed(problem, turn), promise * (1 - scatter)});
    if ((promise /= 2) < 1) break;
  }
}

/// How many pairs of colours there are of which one becomes the other, or is in an output at all.
std::size_t colour_changes(const Problem& problem) {
  std::array<bool, 110> changes{};
  for (std::size_t n = 0; n < problem.demos(); ++n) {
    const Grid& output = problem.outputs[n];
    const bool keeps_shape = ops::same_shape(problem.inputs[n], output);
    for (std::size_t cell = 0; cell < output.cells.size(); ++cell) {
      changes[10 * (keeps_shape ? problem.inputs[n].cells[cell] : 10) + output.cells[cell]] = true;
    }
  }
  return std::ranges::count(changes, true);
}

void add_ranked(const Problem& problem, Budget& budget, std::vector<Subproblem>& subproblems) {
  constexpr std::array<std::string_view, 3> kPrecedences = {"COMMONEST_FIRST", "EARLIEST_FIRST",
                                                            "WIDEST_FIRST"};
  std::vector<int> kept;
  for (Colour colour = 0; colour < 10; ++colour) {
    const auto lacks = [&](const Grid& grid) { return Census(grid).counts[colour] == 0; };
    const bool is_new = is_in_every(problem.outputs, colour) &&
                        std::any_of(problem.inputs.begin(),
                                    problem.inputs.begin() + std::ssize(problem.outputs), lacks);
    if (is_new || is_in_every(problem.inputs, colour)) kept.push_back(colour);
  }
  const auto plain = static_cast<double>(colour_changes(problem));
  Subproblem best;
  best.promise = 0.25;
  for (std::size_t precedence = 0; precedence < kPrecedences.size(); ++precedence) {
    Problem ranked = changed(problem, [&](const Grid& grid, std::size_t n) {
      return rank_colours(grid, problem.inputs[n], static_cast<ops::Precedence>(precedence), kept);
    });
    budget.spend(10 * problem.inputs.size());
    const double promise = 1.5 * (1 - static_cast<double>(colour_changes(ranked)) / plain);
    if (promise <= best.promise) continue;
    const Term name = Term::name(kPrecedences[precedence]);
    best = {{term("rank_colours(I, I, _0, _1)", {name, kept}),
             term("unrank_colours(I, J, _0, _1)", {name, kept}), 6, ViewKind::kRanked},
            std::move(ranked),
            promise};
  }
  if (best.problem.demos() > 0) subproblems.push_back(std::move(best));
}

/// Where one colour leaves every input and another enters every output, the second may be the
/// first.
void add_recoloured(const Problem& problem, std::vector<Subproblem>& subproblems) {
  const auto passing = [](std::span<const Grid> from, std::span<const Grid> to) {
    std::vector<Colour> colours;
    for (Colour colour = 0; colour < 10; ++colour) {
      const auto has = [&](const Grid& grid) { return std::ranges::count(grid.cells, colour) > 0; };
      if (std::ranges::all_of(from, has) && std::ranges::none_of(to, has))
        colours.push_back(colour);
    }
    return colours;
  };
  const auto demos = std::span(problem.inputs).first(problem.demos());
  const std::vector<Colour> leaving = passing(demos, problem.outputs);
  const std::vector<Colour> entering = passing(problem.outputs, demos);
  if (leaving.size() != 1 || entering.size() != 1) return;
  Problem recoloured = problem;
  for (Grid& input : recoloured.inputs) std::ranges::replace(input.cells, leaving[0], entering[0]);
  const Term before = term("replace(I, _0, _1)", {int{leaving[0]}, int{entering[0]}});
  subproblems.push_back({{before, Term(), 5, ViewKind::kRecoloured}, std::move(recoloured), 0.6});
}

void add_coarse(const Problem& problem, std::vector<Subproblem>& subproblems) {
  if (!problem.keeps_shape()) return;
  Problem coarse = changed(problem, [&](const Grid& grid, std::size_t n) {
    return ops::coarse_like(grid, problem.inputs[n]);
  });
  if (coarse.inputs == problem.inputs) return;
  for (std::size_t n = 0; n < problem.demos(); ++n) {
    if (ops::refine(coarse.outputs[n], problem.inputs[n]) != problem.outputs[n]) return;
  }
  subproblems.push_back(
      {{term("coarse(I)"), term("refine(I, J)"), 5, ViewKind::kCoarse}, std::move(coarse), 1.5});
}

/// Offers the view whose outputs are `cut` from the problem's, if `after` makes those again.
template <class Cut>
bool add_cut(const Problem& problem, Cut cut, const Term& after, Budget& budget,
             std::vector<Subproblem>& subproblems) {
  Problem smaller{problem.inputs, {}};
  for (const Grid& output : problem.outputs) smaller.outputs.push_back(cut(output));
  if (!std::ranges::all_of(smaller.outputs, arc::is_picture)) return false;
  if (run_term(after, smaller.outputs, budget) != problem.outputs) return false;
  subproblems.push_back({{Term(), after, 7, ViewKind::kOutputPart}, std::move(smaller), 2});
  return true;
}

void add_smaller_outputs(const Problem& problem, Budget& budget,
                         std::vector<Subproblem>& subproblems) {
  if (problem.keeps_shape()) return;
  for (const std::string_view name : {"stretch_to", "mirror_to", "tile_to"}) {
    for (const Offset times :
         {Offset{5, 5}, {4, 4}, {3, 3}, {2, 2}, {1, 4}, {4, 1}, {1, 3}, {3, 1}, {1, 2}, {2, 1}}) {
      const auto cut = [&](const Grid& output) {
        if (output.height % times.i != 0 || output.width % times.j != 0) return Grid();
        Grid part = ops::blank(output.height / times.i, output.width / times.j);
        const Offset stride = name == "stretch_to" ? times : Offset{1, 1};
        ops::for_each_place(part, [&](Offset p) {
          ops::at(part, p) = ops::at(output, {p.i * stride.i, p.j * stride.j});
        });
        return part;
      };
      const Term shape = term("multiply(shape(I), _0)", {Term::tuple({times.i, times.j})});
      if (add_cut(problem, cut, Term::call(name, {Term(), shape}), budget, subproblems)) return;
    }
  }
  const auto inside = [](const Grid& output) {
    return ops::part(output, {1, 1, output.height - 2, output.width - 2});
  };
  const int rim = problem.outputs[0].cells[0];
  add_cut(problem, inside, term("flatten(pad_to(I, add(shape(I), 2), ORIGIN), _0)", {rim}), budget,
          subproblems);
}

}  // namespace

std::vector<Subproblem> simpler_views(const Problem& problem, Budget& budget) {
  std::vector<Subproblem> subproblems;
  add_coarse(problem, subproblems);
  add_smaller_outputs(problem, budget, subproblems);
  add_recoloured(problem, subproblems);
  if (problem.demos() > 1) {
    add_upright(problem, budget, subproblems);
    add_ranked(problem, budget, subproblems);
  }
  return subproblems;
}

std::vector<Subproblem> near_miss_views(const CandidateSink& sink) {
  const Problem& problem = sink.problem();
  double changes = 0;
  for (std::size_t n = 0; n < problem.demos(); ++n)
    changes += static_cast<double>(cells_wrong(problem.inputs[n], problem.outputs[n]));
  std::vector<Subproblem> subproblems;
  std::optional<std::size_t> suspect;
  double weight = 1.5;
  for (const NearMiss& near_miss : sink.near_misses()) {
    const double progress = 1 - static_cast<double>(near_miss.cells_wrong) / changes;
    if (near_miss.cells_wrong == 0 || progress < 0.15) continue;
    std::size_t wrong = 0, last = 0;
    for (std::size_t n = 0; n < problem.demos(); ++n) {
      if (near_miss.grids[n] != problem.outputs[n]) ++wrong, last = n;
    }
    if (wrong == 1 && !suspect) suspect = last;
    if (weight < 0.3) continue;
    subproblems.push_back(view_from(near_miss, problem, weight * progress));
    subproblems.back().hints = {learn::share(near_miss.cells_wrong, static_cast<int>(changes)),
                                learn::share(wrong, problem.demos())};
    weight /= 2;
  }
  if (problem.demos() >= 3 && sink.route().depth == 0) {
    // The demo becomes the first test input.
    Subproblem rest{
        {Term(), Term(), 0, ViewKind::kLeftOut}, problem, 0.3, {learn::flag(suspect.has_value())}};
    const auto place = static_cast<std::ptrdiff_t>(suspect.value_or(problem.demos() - 1));
    const auto inputs = rest.problem.inputs.begin();
    std::rotate(inputs + place, inputs + place + 1, inputs + std::ssize(problem.outputs));
    rest.problem.outputs.erase(rest.problem.outputs.begin() + place);
    subproblems.push_back(std::move(rest));
  }
  return subproblems;
}

Subproblem view_from(const NearMiss& near_miss, const Problem& problem, double promise) {
  // The program that follows has the first call's bits.
  return {{near_miss.term, Term(), near_miss.bits - kCallBits + 2, ViewKind::kFirstStep},
          {near_miss.grids, problem.outputs},
          promise};
}

}  // namespace arcbatt::search
