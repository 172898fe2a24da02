#include "search/searcher.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "engine/batch.hpp"
#include "search/composition/composer.hpp"
#include "search/enumeration/enumerator.hpp"
#include "search/evolution/stage.hpp"
#include "search/notebook.hpp"
#include "search/pairs.hpp"
#include "search/rules/rules.hpp"
#include "search/views.hpp"

namespace arcbatt::search {
namespace {

/// With less than this a view is not worth a search.
constexpr double kLeastViewBudget = 1500;
/// The shortest program that a view could add to its own bits.
constexpr double kLeastBits = 10;
constexpr int kMostNestedViews = 2;
/// Beyond an ample budget the rules' part grows only as its root, as they find most things early.
constexpr double kRuleShare = 0.56;
constexpr double kRuleShareInView = 0.15;
constexpr double kAmpleBudget = 100'000;
/// A stage's least step takes time and memory for every grid, and more demos teach it little more.
constexpr std::size_t kMostDemos = 24;
constexpr std::size_t kMostTestInputs = 8;

/// Of a device's memory, for an enumeration and a composition with this budget. The rest of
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
std::vector<Outlook> frame_views(const Values& values, Notebook& notebook, Meter& meter) {
  const Problem& problem = notebook.problem();
  std::vector<ValueId> frames = cheapest_frames(values, 3, true);
  if (frames.empty()) frames = cheapest_frames(values, 1, false);
  const int ground = ops::Census(problem.inputs[0]).commonest();
  std::vector<Outlook> outlooks;
  for (const ValueId id : frames) {
    Draft draft{values.term_of(values[id]), kCallBits + values[id].bits, {}};
    if (values[id].sort != Sort::kFull) draft.term = term("flatten(_0, _1)", {draft.term, ground});
    draft.grids = notebook.run(draft.term, meter);
    outlooks.push_back(view_from(draft, problem, 2.0 / static_cast<double>(1 + outlooks.size())));
  }
  return outlooks;
}

/// The enumeration proposes only fits, but its near misses make short first steps.
void pool_nearest_values(const Values& values, Notebook& notebook, Meter& meter) {
  const std::size_t most = std::min<std::size_t>(2 + meter.spent() / 8000, 32);
  for (const ValueId id : nearest_frames(values, most)) {
    notebook.add_to_pool(values.term_of(values[id]), kCallBits + values[id].bits, meter);
  }
}

}  // namespace

struct Searcher::State {
  engine::Engine& engine;
  Options options;
  EvolutionStage evolution{engine, options.seed, options.stages};
  engine::SearchKernels* kernels = nullptr;  ///< Of the unit that is running.

  Findings search(const Unit& unit, const Problem& problem, engine::Deadline deadline);

  /// Runs every stage on the notebook's problem. `views_left` bounds how deep views nest.
  void explore(Notebook& notebook, Meter& meter, int views_left) {
    const Stages stages = options.stages;
    const Problem& problem = notebook.problem();
    const bool has_views = stages.has(Stage::kViews) && views_left > 0 &&
                           static_cast<double>(meter.left()) >= 8 * kLeastViewBudget;
    if (stages.has(Stage::kRules)) {
      const bool is_alone = !stages.has(Stage::kEnumeration) && !stages.has(Stage::kComposition);
      const double usual = views_left < kMostNestedViews ? kRuleShareInView : kRuleShare;
      const double excess = static_cast<double>(meter.left()) / kAmpleBudget;
      Meter share = meter.share(is_alone ? 1 : usual / std::sqrt(std::max(excess, 1.0)));
      deduce_rules(notebook, share);
    }
    Meter own = meter.share(!has_views ? 1 : problem.keeps_shape() ? 0.45 : 0.3);
    std::vector<Outlook> outlooks = build(notebook, own, has_views);
    if (!has_views) return;
    add_outlooks(notebook, meter, outlooks);
    double promises = 0;
    for (const Outlook& outlook : outlooks) promises += outlook.promise;
    for (const Outlook& outlook : outlooks) {
      const double least = kLeastViewBudget / static_cast<double>(meter.left() + 1);
      if (least > 1) break;
      Meter share = meter.share(std::clamp(outlook.promise / promises, least, 1.0));
      promises -= outlook.promise;
      Notebook inner(notebook, outlook.problem, outlook.view);
      if (inner.bits_to_beat() > kLeastBits) explore(inner, share, views_left - 1);
    }
    // With few views or none, what is left goes to a longer enumeration.
    if (meter.left() > 3 * own.spent() / 2) build(notebook, meter, false);
  }

  /// Enumerates and composes. With `wants_frames` it returns the views of the cheapest frames.
  std::vector<Outlook> build(Notebook& notebook, Meter& meter, bool wants_frames) {
    const bool proposes = options.stages.has(Stage::kEnumeration);
    const bool composes = options.stages.has(Stage::kComposition);
    if ((!proposes && !composes) || !Values::can_hold(notebook.problem())) return {};
    kernels::search::Arena arena = kernels->arena(arena_bytes(meter.left(), options.memory));
    Meter share = meter.share(composes ? 0.4 : 1);
    const Enumeration enumeration = enumerate(arena, notebook, share, proposes);
    if (composes) compose(arena, enumeration, notebook, meter);
    if (notebook.has_pool()) pool_nearest_values(enumeration.values, notebook, meter);
    if (!wants_frames || notebook.problem().keeps_shape()) return {};
    return frame_views(enumeration.values, notebook, meter);
  }

  /// Adds the simpler views and those of the drafts, and leaves the most promising first.
  static void add_outlooks(const Notebook& notebook, Meter& meter, std::vector<Outlook>& outlooks) {
    const Problem& problem = notebook.problem();
    for (Outlook& outlook : simpler_views(problem, meter)) outlooks.push_back(std::move(outlook));
    const auto changes = static_cast<double>(cells_to_change(problem));
    double weight = 1.5;
    for (const Draft& draft : notebook.drafts()) {
      const double progress = 1 - static_cast<double>(draft.cells_wrong) / changes;
      if (draft.cells_wrong == 0 || progress < 0.15 || weight < 0.3) continue;
      outlooks.push_back(view_from(draft, problem, weight * progress));
      weight /= 2;
    }
    std::ranges::stable_sort(outlooks, std::greater(), &Outlook::promise);
    std::vector<Outlook> distinct;
    for (Outlook& outlook : outlooks) {
      const auto is_same = [&](const Outlook& other) {
        return other.problem.inputs == outlook.problem.inputs &&
               other.problem.outputs == outlook.problem.outputs;
      };
      if (std::ranges::any_of(distinct, is_same)) continue;
      if (!std::ranges::all_of(outlook.problem.inputs, is_searchable)) continue;
      distinct.push_back(std::move(outlook));
    }
    outlooks = std::move(distinct);
  }
};

Searcher::Searcher(engine::Engine& engine, Options options)
    : state_(new State{engine, std::move(options)}) {}
Searcher::~Searcher() = default;

Findings Searcher::search(const Unit& unit, engine::Deadline deadline) {
  const Problem problem = problem_of(state_->engine.tasks()[unit.task]);
  Findings findings{unit.earlier};
  if (problem.demos() == 0 || !std::ranges::all_of(problem.inputs, is_searchable) ||
      !std::ranges::all_of(problem.outputs, is_searchable)) {
    return findings;
  }
  // A unit is a pure function, so one that a card cannot finish is done again on the CPU.
  state_->engine.workshop().devices.search(unit.evaluations, [&](engine::SearchKernels& kernels) {
    state_->kernels = &kernels;
    findings = state_->search(unit, problem, deadline);
    return findings.evaluations;
  });
  return findings;
}

Findings Searcher::State::search(const Unit& unit, const Problem& problem,
                                 engine::Deadline deadline) {
  Findings findings{unit.earlier};
  Meter meter(unit.evaluations, deadline, options.tick);
  const bool samples = has_many_grids(problem);
  const double kept = samples ? 0 : evolution.share_of(unit);
  DraftPool pool(problem);
  Notebook notebook(problem, findings.candidates, kept > 0 ? &pool : nullptr);
  Meter first = meter.share(1 - kept);
  if (samples) {
    // As a view, whose programs are run on the whole task before they count.
    const Problem sample = sample_of(problem, unit.round);
    Notebook view(notebook, sample, {});
    explore(view, first, kMostNestedViews);
  } else {
    explore(notebook, first, kMostNestedViews);
  }
  if (kept > 0) {
    Meter last = meter.share(std::min(
        kept * static_cast<double>(unit.evaluations) / static_cast<double>(meter.left() + 1), 1.0));
    evolution.run(unit, notebook, pool, findings.candidates, last,
                  [&](Notebook& view, Meter& share) { explore(view, share, 0); });
  }
  verify(findings.candidates, unit.earlier, problem);
  findings.evaluations = meter.spent();
  findings.timed_out = meter.is_late();
  return findings;
}

}  // namespace arcbatt::search
