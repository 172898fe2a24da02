#include "search/views/growth.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <utility>

#include "arc/task.hpp"
#include "base/seen.hpp"
#include "learn/network.hpp"
#include "ops/layers.hpp"
#include "ops/pieces.hpp"

namespace arcbatt::search {
namespace {

using arc::Grid;
using ops::Offset;

constexpr std::size_t kLeastWaves = 3;
constexpr std::size_t kMostStepsShown = 8;
/// A long path on a large grid would fill the memory with its steps.
constexpr std::size_t kMostCellsKept = 2 << 20;

/// The start's cells, then the changed cells next to those, and so on.
using Waves = std::vector<std::vector<Offset>>;

/// Nothing unless they reach every change. `ways` is 4 or 8.
std::optional<Waves> waves_of(const Grid& input, const Grid& output, const Grid& start,
                              std::size_t ways) {
  if (!ops::same_shape(input, start)) return {};
  Waves waves(1);
  ops::for_each_cell(start, [&](Offset place, ops::Colour) { waves[0].push_back(place); });
  Grid state = input;
  for (;;) {
    std::vector<Offset> wave;
    for (const Offset from : waves.back()) {
      for (const Offset step : std::span(ops::kSteps).first(ways)) {
        const Offset place = from + step;
        if (ops::peek(state, place) == ops::peek(output, place)) continue;
        ops::at(state, place) = ops::at(output, place);
        wave.push_back(place);
      }
    }
    if (wave.empty()) return state == output ? std::optional(waves) : std::nullopt;
    waves.push_back(std::move(wave));
  }
}

/// Gathers the steps that draw in surroundings unlike those of any before.
class StepSample {
 public:
  /// Returns `before` with the wave drawn.
  Grid add(const Grid& before, const std::vector<Offset>& wave, const Grid& output) {
    Grid after = before;
    bool is_new = false;
    for (const Offset place : wave) {
      ops::at(after, place) = ops::at(output, place);
      std::uint64_t hash = static_cast<std::uint8_t>(ops::at(output, place));
      for (const Offset step : ops::kSteps)
        hash = 16 * hash + (ops::peek(before, place + step) + 1);
      is_new = seen_.improves(hash) || is_new;
    }
    if (is_new && (steps_.size() + 1) * after.cells.size() <= kMostCellsKept)
      steps_.push_back({before, after});
    return after;
  }
  [[nodiscard]] std::size_t size() const { return steps_.size(); }

  /// Evenly from first to last, as a grid looks different late in its growth.
  [[nodiscard]] Problem problem() const {
    Problem problem;
    const std::size_t count = std::min(steps_.size(), kMostStepsShown);
    for (std::size_t n = 0; n < count; ++n) {
      const arc::Pair& step = steps_[n * (steps_.size() - 1) / std::max<std::size_t>(count - 1, 1)];
      problem.inputs.push_back(step.input);
      problem.outputs.push_back(step.output);
    }
    return problem;
  }

 private:
  std::vector<arc::Pair> steps_;
  Seen seen_;
};

/// Counts how often the colours next to a new cell foretell its own. That tells the start and the
/// ways from which the changes really spread.
class Regularity {
 public:
  void add(const Grid& before, const std::vector<Offset>& wave, const Grid& output,
           std::size_t ways) {
    for (const Offset place : wave) {
      unsigned beside = 0;
      for (const Offset step : std::span(ops::kSteps).first(ways))
        beside |= 1U << ops::peek(before, place + step, ops::at(before, place));
      const auto [known, is_new] = colours_.try_emplace(beside, ops::at(output, place));
      foretold_ += !is_new && known->second == ops::at(output, place) ? 1 : 0;
      ++cells_;
    }
  }
  [[nodiscard]] int share() const { return learn::share(foretold_, cells_); }

 private:
  std::map<unsigned, ops::Colour> colours_;
  int foretold_ = 0;
  int cells_ = 0;
};

Subproblem repeated_step(const Problem& problem, const std::vector<Waves>& demos, std::size_t ways,
                         Budget& budget) {
  Regularity regularity;
  StepSample sample;
  std::size_t waves = 0, cells = 0;
  for (std::size_t n = 0; n < problem.demos(); ++n) {
    Grid state = problem.inputs[n];
    for (const auto& wave : std::span(demos[n]).subspan(1)) {
      regularity.add(state, wave, problem.outputs[n], ways);
      state = sample.add(state, wave, problem.outputs[n]);
      ++waves, cells += wave.size();
    }
  }
  budget.spend(waves / 2 + cells / 20);
  const double regular = static_cast<double>(regularity.share()) / learn::kFull;
  const std::size_t distinct = sample.size();
  Subproblem subproblem{
      {Term(), term("until_stable(I, _0)", {Term::name("_0")}), 6, ViewKind::kGrowth},
      sample.problem(),
      regular * regular * regular,
      {learn::share(distinct, waves), regularity.share(), learn::flag(ways == 4),
       learn::magnitude(waves / problem.demos()), learn::magnitude(cells / waves)}};
  // The step must also know when to stop.
  for (const Grid& output :
       std::span(problem.outputs).first(std::min<std::size_t>(problem.demos(), 2))) {
    subproblem.problem.inputs.push_back(output);
    subproblem.problem.outputs.push_back(output);
  }
  if (problem.inputs.size() > problem.demos())
    subproblem.problem.inputs.push_back(problem.inputs[problem.demos()]);
  return subproblem;
}

/// The steps as `for_each_item` shows them, if each demo has as many items as waves.
std::optional<Problem> item_steps(const Problem& problem, const std::vector<Waves>& demos,
                                  const std::vector<Grid>& lists) {
  for (std::size_t n = 0; n < problem.demos(); ++n) {
    if (std::cmp_not_equal(ops::Census(lists[n]).cells() + 1, demos[n].size())) return {};
  }
  StepSample sample;
  for (std::size_t n = 0; n < problem.demos(); ++n) {
    const Grid& input = problem.inputs[n];
    Grid state = ops::overlay(input, ops::tint(lists[n], ops::ground_under(input, lists[n])));
    auto wave = demos[n].begin();
    ops::for_each_cell(lists[n], [&](Offset, ops::Colour item) {
      Grid shown = state;
      for (const Offset place : *wave++) ops::at(shown, place) = item;
      sample.add(shown, *wave, problem.outputs[n]);
      for (const Offset place : *wave) ops::at(state, place) = ops::at(problem.outputs[n], place);
    });
  }
  return sample.problem();
}

void add_item_views(CandidateSink& sink, const Term& start, const std::vector<Waves>& demos,
                    Budget& budget, std::vector<Subproblem>& subproblems) {
  const Term rest = term("outside(_0, _1)", {figure_of(sink.problem()), start});
  std::vector<Term> lists = {rest, term("outside(_0, full_lines(_0, STRAIGHT_WAYS))", {rest})};
  for (const int colour : shared_colours(sink.problem()))
    lists.push_back(term("without(_0, _1)", {rest, colour}));
  for (const Term& list : lists) {
    auto steps = item_steps(sink.problem(), demos, sink.run(list, budget));
    if (!steps) continue;
    const Term loop = term("for_each_item(I, _1, _2, _0)", {Term::name("_0"), start, list});
    subproblems.push_back({{Term(), loop, 10, ViewKind::kItems}, std::move(*steps), 4});
    return;
  }
}

}  // namespace

std::vector<Subproblem> growth_views(CandidateSink& sink, Budget& budget) {
  const Problem& problem = sink.problem();
  if (!problem.keeps_shape()) return {};
  std::vector<Term> starts = {figure_of(problem), term("only_rank(I, -1)")};
  for (const int colour : shared_colours(problem)) {
    if (starts[0] != term("without(I, _0)", {colour}))
      starts.push_back(term("only(I, _0)", {colour}));
  }
  std::vector<Subproblem> subproblems;
  std::optional<Subproblem> best;
  std::vector<std::vector<Waves>> tried;
  for (const Term& start : starts) {
    const std::vector<Grid> layers = sink.run(start, budget);
    for (const std::size_t ways : {4, 8}) {
      std::vector<Waves> demos;
      std::size_t longest = 0;
      for (std::size_t n = 0; n == demos.size() && n < problem.demos(); ++n) {
        budget.spend(1 + problem.inputs[n].cells.size() / 100);
        auto waves = waves_of(problem.inputs[n], problem.outputs[n], layers[n], ways);
        if (waves) longest = std::max(longest, demos.emplace_back(std::move(*waves)).size() - 1);
      }
      if (demos.size() < problem.demos() || longest < kLeastWaves ||
          std::ranges::count(tried, demos) > 0) {
        continue;
      }
      Subproblem step = repeated_step(problem, demos, ways, budget);
      if (!best || step.promise > best->promise) best = std::move(step);
      add_item_views(sink, start, demos, budget, subproblems);
      tried.push_back(std::move(demos));
    }
  }
  if (best) subproblems.push_back(std::move(*best));
  return subproblems;
}

}  // namespace arcbatt::search
