#include "search/candidate_sink.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "lang/loader.hpp"
#include "lang/solver_runner.hpp"
#include "search/pairs.hpp"
#include "search/plausibility.hpp"

namespace arcbatt::search {
namespace {

constexpr std::size_t kMostNearMisses = 6;

std::vector<arc::Grid> run_source(const std::string& source, const std::vector<arc::Grid>& inputs) {
  const std::string text = source + "\n" + std::string(lang::kAscendingNote);
  lang::Module module;
  lang::Loader loader(module);
  const lang::Loaded loaded = loader.load_program(loader.open({}, text, true));
  if (!loaded.error.empty()) throw std::logic_error(loaded.error + " in\n" + source);
  lang::SolverRunner runner(module, {});
  std::vector<arc::Grid> grids;
  for (const arc::Grid& input : inputs) {
    runner.set_input(input, {});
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

}  // namespace

std::vector<arc::Grid> run_term(const Term& term, const std::vector<arc::Grid>& inputs,
                                Budget& budget) {
  return lang::Evaluator(inputs).run(term, budget);
}

void verify(Candidates& candidates, const Candidates& earlier, const Problem& task) {
  std::erase_if(candidates, [&](const Candidate& candidate) {
    if (std::ranges::find(earlier, candidate) != earlier.end()) return false;
    const Candidate again = judge(task, run_source(candidate.source, task.inputs));
    return again.answers != candidate.answers || again.demos_wrong != candidate.demos_wrong;
  });
}

CandidateSink::CandidateSink(const CandidateSink& outer, const Problem& problem, const View& view)
    : task_(outer.task_),
      problem_(problem),
      candidates_(outer.candidates_),
      pool_(outer.pool_),
      evaluator_(problem.inputs),
      task_evaluator_(outer.task_evaluator_),
      view_{view.before.on(outer.view_.before),
            outer.view_.after.on(view.after.on(Term(), outer.view_.before.on(Term::name("J")))),
            outer.view_.bits + view.bits,
            outer.view_.name + (view.name.empty() ? "" : ", view " + view.name)},
      is_view_(true) {}

bool CandidateSink::propose(const Term& term, double bits, Stage stage, Budget& budget,
                            std::string_view rule) {
  budget.spend(problem_.inputs.size());
  std::vector<arc::Grid> grids = run(term, budget);
  Candidate candidate = judge(problem_, grids);
  const bool fits = candidate.fits();
  std::optional<NearMiss> near_miss = near_miss_of(problem_, term, bits, std::move(grids));
  if (near_miss && !fits) keep_near_miss(*near_miss);
  Term all = term;
  if (is_view_) {
    const bool is_near = candidate.demos_wrong <= 1;
    if (!is_near && !(near_miss && has_pool())) return false;
    all = whole(term);
    grids = task_evaluator_.run(all, budget);
    candidate = judge(task_, grids);
    near_miss = near_miss_of(task_, all, bits + view_.bits, std::move(grids));
    if (near_miss && has_pool()) pool_->offer(std::move(*near_miss));
    if (!is_near) return false;
  } else if (near_miss && has_pool()) {
    pool_->offer(std::move(*near_miss));
  }
  const auto is_empty = [](const arc::Grid& grid) { return grid.cells.empty(); };
  if (!candidate.answers.empty() && std::ranges::all_of(candidate.answers, is_empty)) return fits;
  candidate.stage = is_view_ ? Stage::kViews : stage;
  candidate.bits = static_cast<float>(bits + view_.bits);
  if (!may_rank(candidates_, candidate)) return fits;
  budget.spend(4 * task_.inputs.size());
  candidate.bits += static_cast<float>(implausibility(task_, candidate.answers));
  if (!may_rank(candidates_, candidate)) return fits;
  candidate.source = all.function_text(
      "Found by " + std::string(rule.empty() ? stage_name(stage) : rule) + view_.name + ".");
  add_candidate(candidates_, std::move(candidate));
  return fits;
}

double CandidateSink::bits_to_beat() const {
  // A second answer that is this much longer than the first is hardly ever the right one.
  constexpr double kMargin = 25;
  constexpr double kLongest = 300;
  double bits = kLongest;
  int fits = 0;
  for (const Candidate& candidate : candidates_) {
    if (!candidate.fits()) continue;
    bits = std::min(bits, candidate.bits + (fits++ == 0 ? kMargin : 0));
  }
  return bits - view_.bits;
}

Term CandidateSink::whole(const Term& term) const {
  return view_.after.on(term.on(view_.before), Term());
}

void CandidateSink::add_to_pool(const Term& term, double bits, Budget& budget) {
  const Term all = whole(term);
  auto near_miss = near_miss_of(task_, all, bits + view_.bits, task_evaluator_.run(all, budget));
  if (near_miss) pool_->offer(std::move(*near_miss));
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
