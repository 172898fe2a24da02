#include "search/candidate_sink.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "lang/loader.hpp"
#include "lang/solver_runner.hpp"
#include "search/pairs.hpp"

namespace arcbatt::search {
namespace {

constexpr std::size_t kMostNearMisses = 6;

struct NotLoaded : std::logic_error {
  using logic_error::logic_error;
};

std::vector<arc::Grid> run_source(const std::string& source, const std::vector<arc::Grid>& inputs,
                                  std::span<const arc::Pair> demos = {},
                                  const lang::Limits& limits = {}) {
  const std::string text = source + "\n" + std::string(lang::kAscendingNote);
  lang::Module module;
  lang::Loader loader(module);
  const lang::Loaded loaded = loader.load_program(loader.open({}, text, true));
  if (!loaded.error.empty()) throw NotLoaded(loaded.error + " in\n" + source);
  lang::SolverRunner runner(module, limits);
  std::vector<arc::Grid> grids;
  for (const arc::Grid& input : inputs) {
    runner.set_input(input, demos);
    const lang::Result result = runner.run(loaded.program);
    grids.push_back(result.failure ? arc::Grid() : lang::to_grid(result.value));
  }
  return grids;
}

/// Scores a program's `grids` against the demos. An answer that is no picture is left empty.
Candidate judge(const Problem& task, const std::vector<arc::Grid>& grids) {
  Candidate candidate;
  double right = 0;
  for (std::size_t n = 0; n < task.demos(); ++n) {
    const std::size_t wrong = cells_wrong(grids[n], task.outputs[n]);
    candidate.demos_wrong += wrong == 0 ? 0 : 1;
    right += 1 - static_cast<double>(wrong) / static_cast<double>(task.outputs[n].cells.size());
  }
  candidate.cells_right = static_cast<float>(right / static_cast<double>(task.demos()));
  for (std::size_t n = task.demos(); n < grids.size(); ++n) {
    candidate.answers.push_back(arc::is_picture(grids[n]) ? grids[n] : arc::Grid());
  }
  return candidate;
}

Stage stage_of(Finder finder, const Route& route) {
  if (route.has(ViewKind::kGrowth) || route.has(ViewKind::kItems)) return Stage::kRepeats;
  if (route.has(ViewKind::kPieces) || finder == Finder::joining) return Stage::kSplits;
  if (route.depth > 0) return Stage::kViews;
  switch (finder) {
    case Finder::enumeration: return Stage::kEnumeration;
    case Finder::composition: return Stage::kComposition;
    case Finder::evolution: return Stage::kEvolution;
    default: return Stage::kRules;
  }
}

}  // namespace

std::vector<arc::Grid> run_term(const Term& term, const std::vector<arc::Grid>& inputs,
                                Budget& budget) {
  return lang::Evaluator(inputs).run(term, budget);
}

std::optional<Candidate> judge_source(const std::string& source, const arc::Task& task,
                                      const lang::Limits& limits) {
  const Problem problem = problem_of(task);
  try {
    Candidate candidate = judge(problem, run_source(source, problem.inputs, task.demos, limits));
    candidate.source = source;
    return candidate;
  } catch (const NotLoaded&) {
    return std::nullopt;
  }
}

void verify(Candidates& candidates, const Candidates& earlier, const Problem& task) {
  std::erase_if(candidates, [&](const Candidate& candidate) {
    if (std::ranges::count(earlier, candidate.source, &Candidate::source) > 0) return false;
    const Candidate again = judge(task, run_source(candidate.source, task.inputs));
    return again.answers != candidate.answers || again.demos_wrong != candidate.demos_wrong;
  });
}

CandidateSink::CandidateSink(const CandidateSink& outer, const Subproblem& subproblem)
    : problem_(subproblem.problem),
      shortlist_(outer.shortlist_),
      evaluator_(problem_.inputs),
      top_(outer.top_),
      outer_(&outer),
      view_(&subproblem.view),
      route_(outer.route_.then(view_->kind, view_->bits)) {}

bool CandidateSink::propose(const Term& term, double bits, Finder finder, Budget& budget) {
  budget.spend(problem_.inputs.size());
  std::vector<arc::Grid> grids = run(term, budget);
  Candidate candidate = judge(problem_, grids);
  const bool fits = candidate.fits();
  if (!fits) {
    if (auto near_miss = near_miss_of(problem_, term, bits, std::move(grids)))
      keep_near_miss(std::move(*near_miss));
  }
  Term all = term;
  if (outer_ != nullptr) {
    // A loop is costly to run, and multiplies its body's faults.
    const bool repeats = route_.has(ViewKind::kGrowth) || route_.has(ViewKind::kItems);
    if (candidate.demos_wrong > (repeats ? 0 : 1)) return false;
    all = whole(term);
    std::vector<arc::Grid> results;
    for (std::size_t n = 0; n < top_->problem_.inputs.size(); ++n) {
      // A loop on each of a task's thousands of grids could run far past a deadline.
      if (budget.is_late()) return false;
      results.push_back(top_->evaluator_.run(all, n, budget));
    }
    candidate = judge(top_->problem_, results);
  }
  const auto is_empty = [](const arc::Grid& grid) { return grid.cells.empty(); };
  if (!candidate.answers.empty() && std::ranges::all_of(candidate.answers, is_empty)) return fits;
  candidate.stage = stage_of(finder, route_);
  candidate.bits = static_cast<float>(bits + route_.bits);
  shortlist_.offer(std::move(candidate), term, all, finder, route_, budget);
  return fits;
}

Term CandidateSink::whole(const Term& term) const {
  return outer_ == nullptr ? term : outer_->whole(view_->lift(term));
}

void CandidateSink::keep_near_miss(NearMiss near_miss) {
  if (std::ranges::find(near_misses_, near_miss.grids, &NearMiss::grids) != near_misses_.end())
    return;
  // A wrong cell is worth about a bit.
  const auto length = [](const NearMiss& some) {
    return some.bits + static_cast<double>(some.cells_wrong);
  };
  const auto place = std::ranges::upper_bound(near_misses_, length(near_miss), {}, length);
  near_misses_.insert(place, std::move(near_miss));
  if (near_misses_.size() > kMostNearMisses) near_misses_.pop_back();
}

}  // namespace arcbatt::search
