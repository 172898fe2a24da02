#include "search/searcher.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "engine/batch.hpp"
#include "search/candidate_sink.hpp"
#include "search/composition/composer.hpp"
#include "search/enumeration/enumerator.hpp"
#include "search/evolution/stage.hpp"
#include "search/pairs.hpp"
#include "search/rules/rules.hpp"
#include "search/views.hpp"

namespace arcbatt::search {
namespace {

/// With fewer evaluations than this a view is not worth a search.
constexpr double kLeastViewBudget = 1500;
/// The shortest program that a view could add to its own bits.
constexpr double kLeastBits = 10;
constexpr int kMostNestedViews = 2;
/// The rules' share of a budget. Beyond `kAmpleBudget` their part grows only as its square root, as
/// they find most things early.
constexpr double kRuleShare = 0.56;
constexpr double kRuleShareInView = 0.15;
constexpr double kAmpleBudget = 100'000;
/// The most that the rules have been seen to keep.
constexpr std::uint64_t kRuleBytesForEvaluation = 400;
/// A population takes up to this much, whatever its budget.
constexpr std::uint64_t kEvolutionBytes = std::uint64_t{128} << 20;
/// Larger tasks are sampled: every grid costs time and memory, and more demos teach little more.
constexpr std::size_t kMostDemos = 24;
constexpr std::size_t kMostTestInputs = 8;

/// The bytes of device memory for an enumeration and a composition with this budget. The rest of
/// `memory` is for the host's records and the rules.
std::size_t arena_bytes(std::uint64_t evaluations, std::uint64_t memory) {
  constexpr std::uint64_t kLeast = std::uint64_t{8} << 20;
  constexpr std::uint64_t kBytesForEvaluation = 2048;
  const std::uint64_t most = memory / 3 * 2;
  return std::max(kLeast,
                  std::min(most, kLeast + kBytesForEvaluation * std::min(evaluations, most)));
}

bool is_searchable(const arc::Grid& grid) {
  return arc::is_picture(grid) && ops::is_allowed_shape(grid.height, grid.width);
}

bool has_many_grids(const Problem& problem) {
  return problem.inputs.size() > kMostDemos + kMostTestInputs;
}

/// The first test inputs, and a run of demos that moves on with each round.
Problem sample_of(const Problem& problem, std::size_t round) {
  Problem sample;
  for (std::size_t n = 0; n < std::min(kMostDemos, problem.demos()); ++n) {
    const std::size_t demo = (round * kMostDemos + n) % problem.demos();
    sample.inputs.push_back(problem.inputs[demo]);
    sample.outputs.push_back(problem.outputs[demo]);
  }
  const std::size_t end = std::min(problem.demos() + kMostTestInputs, problem.inputs.size());
  for (std::size_t n = problem.demos(); n < end; ++n) sample.inputs.push_back(problem.inputs[n]);
  return sample;
}

std::size_t cells_to_change(const Problem& problem) {
  std::size_t count = 0;
  for (std::size_t n = 0; n < problem.demos(); ++n) {
    count += cells_wrong(problem.inputs[n], problem.outputs[n]);
  }
  return count;
}

/// The cheapest values that have the outputs' shapes, which may be a first step though their
/// colours are far off.
std::vector<Subproblem> frame_views(const Values& values, CandidateSink& sink, Budget& budget) {
  const Problem& problem = sink.problem();
  std::vector<ValueId> frames = cheapest_frames(values, 3, true);
  if (frames.empty()) frames = cheapest_frames(values, 1, false);
  const int ground = ops::Census(problem.inputs[0]).commonest();
  std::vector<Subproblem> subproblems;
  for (const ValueId id : frames) {
    NearMiss near_miss{values.term_of(values[id]), kCallBits + values[id].bits, {}};
    if (values[id].sort != Sort::kFull)
      near_miss.term = term("flatten(_0, _1)", {near_miss.term, ground});
    near_miss.grids = sink.run(near_miss.term, budget);
    subproblems.push_back(
        view_from(near_miss, problem, 2.0 / static_cast<double>(1 + subproblems.size())));
  }
  return subproblems;
}

/// The enumeration proposes only fits, but its near misses make short first steps.
void pool_nearest_values(const Values& values, CandidateSink& sink, Budget& budget) {
  const std::size_t most = std::min<std::size_t>(2 + budget.spent() / 8000, 32);
  for (const ValueId id : nearest_frames(values, most)) {
    sink.add_to_pool(values.term_of(values[id]), kCallBits + values[id].bits, budget);
  }
}

}  // namespace

struct Searcher::State {
  engine::Engine& engine;
  Options options;
  EvolutionStage evolution{engine, options.seed, options.stages};
  engine::SearchKernels* kernels = nullptr;  ///< Of the unit that is running.

  Findings search(const Unit& unit, const Problem& problem, Deadline deadline);

  /// Runs every stage on the sink's problem. `views_left` bounds how deep views nest.
  void explore(CandidateSink& sink, Budget& budget, int views_left) {
    const Stages stages = options.stages;
    const Problem& problem = sink.problem();
    const bool has_views = stages.has(Stage::kViews) && views_left > 0 &&
                           static_cast<double>(budget.left()) >= 8 * kLeastViewBudget;
    if (stages.has(Stage::kRules)) {
      const bool is_alone = !stages.has(Stage::kEnumeration) && !stages.has(Stage::kComposition);
      const double usual = views_left < kMostNestedViews ? kRuleShareInView : kRuleShare;
      const double excess = static_cast<double>(budget.left()) / kAmpleBudget;
      const std::uint64_t most = options.memory / kRuleBytesForEvaluation;
      const double affordable = static_cast<double>(most) / static_cast<double>(budget.left() + 1);
      Budget share = budget.share(
          std::min(is_alone ? 1 : usual / std::sqrt(std::max(excess, 1.0)), affordable));
      deduce_rules(sink, share);
    }
    Budget own = budget.share(!has_views ? 1 : problem.keeps_shape() ? 0.45 : 0.3);
    std::vector<Subproblem> subproblems = build(sink, own, has_views);
    if (!has_views) return;
    add_subproblems(sink, budget, subproblems);
    double promises = 0;
    for (const Subproblem& subproblem : subproblems) promises += subproblem.promise;
    for (const Subproblem& subproblem : subproblems) {
      const double least = kLeastViewBudget / static_cast<double>(budget.left() + 1);
      if (least > 1) break;
      Budget share = budget.share(std::clamp(subproblem.promise / promises, least, 1.0));
      promises -= subproblem.promise;
      CandidateSink inner(sink, subproblem.problem, subproblem.view);
      if (inner.bits_to_beat() > kLeastBits) explore(inner, share, views_left - 1);
    }
    // With few views or none, what is left goes to a longer enumeration.
    if (budget.left() > 3 * own.spent() / 2) build(sink, budget, false);
  }

  /// Enumerates and composes. With `wants_frames` it returns the views of the cheapest frames.
  std::vector<Subproblem> build(CandidateSink& sink, Budget& budget, bool wants_frames) {
    const bool proposes = options.stages.has(Stage::kEnumeration);
    const bool composes = options.stages.has(Stage::kComposition);
    if ((!proposes && !composes) || !Values::can_hold(sink.problem())) return {};
    kernels::search::Arena arena = kernels->arena(arena_bytes(budget.left(), options.memory));
    Budget share = budget.share(composes ? 0.4 : 1);
    const Enumeration enumeration = enumerate(arena, sink, share, proposes);
    if (composes) compose(arena, enumeration, sink, budget);
    if (sink.has_pool()) pool_nearest_values(enumeration.values, sink, budget);
    if (!wants_frames || sink.problem().keeps_shape()) return {};
    return frame_views(enumeration.values, sink, budget);
  }

  /// Adds the simpler views and those of the near misses, and leaves the most promising first.
  static void add_subproblems(const CandidateSink& sink, Budget& budget,
                              std::vector<Subproblem>& subproblems) {
    const Problem& problem = sink.problem();
    for (Subproblem& subproblem : simpler_views(problem, budget))
      subproblems.push_back(std::move(subproblem));
    const auto changes = static_cast<double>(cells_to_change(problem));
    double weight = 1.5;
    for (const NearMiss& near_miss : sink.near_misses()) {
      const double progress = 1 - static_cast<double>(near_miss.cells_wrong) / changes;
      if (near_miss.cells_wrong == 0 || progress < 0.15 || weight < 0.3) continue;
      subproblems.push_back(view_from(near_miss, problem, weight * progress));
      weight /= 2;
    }
    std::ranges::stable_sort(subproblems, std::greater(), &Subproblem::promise);
    std::vector<Subproblem> distinct;
    for (Subproblem& subproblem : subproblems) {
      const auto is_same = [&](const Subproblem& other) {
        return other.problem.inputs == subproblem.problem.inputs &&
               other.problem.outputs == subproblem.problem.outputs;
      };
      if (std::ranges::any_of(distinct, is_same)) continue;
      if (!std::ranges::all_of(subproblem.problem.inputs, is_searchable)) continue;
      distinct.push_back(std::move(subproblem));
    }
    subproblems = std::move(distinct);
  }
};

Searcher::Searcher(engine::Engine& engine, Options options)
    : state_(new State{engine, std::move(options)}) {}
Searcher::~Searcher() = default;

Findings Searcher::search(const Unit& unit, Deadline deadline) {
  const Problem problem = problem_of(state_->engine.tasks()[unit.task]);
  Findings findings{unit.earlier};
  if (problem.demos() == 0 || !std::ranges::all_of(problem.inputs, is_searchable) ||
      !std::ranges::all_of(problem.outputs, is_searchable)) {
    return findings;
  }
  // A unit is a pure function, so one that a card cannot finish is done again on the CPU.
  state_->engine.context().devices.search(unit.evaluations, [&](engine::SearchKernels& kernels) {
    state_->kernels = &kernels;
    findings = state_->search(unit, problem, deadline);
    return findings.evaluations;
  });
  return findings;
}

Findings Searcher::State::search(const Unit& unit, const Problem& problem, Deadline deadline) {
  Findings findings{unit.earlier};
  Budget budget(unit.evaluations, deadline, options.tick);
  const bool samples = has_many_grids(problem);
  const double kept = samples || options.memory < kEvolutionBytes ? 0 : evolution.share_of(unit);
  NearMissPool pool(problem);
  CandidateSink sink(problem, findings.candidates, kept > 0 ? &pool : nullptr);
  Budget first = budget.share(1 - kept);
  if (samples) {
    // As a view, whose programs are run on the whole task before they count.
    const Problem sample = sample_of(problem, unit.round);
    CandidateSink view(sink, sample, {});
    explore(view, first, kMostNestedViews);
  } else {
    explore(sink, first, kMostNestedViews);
  }
  if (kept > 0) {
    Budget last = budget.share(std::min(
        kept * static_cast<double>(unit.evaluations) / static_cast<double>(budget.left() + 1),
        1.0));
    evolution.run(unit, sink, pool, findings.candidates, last,
                  [&](CandidateSink& view, Budget& share) { explore(view, share, 0); });
  }
  verify(findings.candidates, unit.earlier, problem);
  findings.evaluations = budget.spent();
  findings.timed_out = budget.is_late();
  return findings;
}

}  // namespace arcbatt::search
