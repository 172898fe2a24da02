#include "search/searcher.hpp"

#include <algorithm>
#include <utility>

#include "engine/batch.hpp"
#include "search/explorer.hpp"
#include "search/pairs.hpp"

namespace arcbatt::search {
namespace {

/// Larger tasks are sampled: every grid costs time and memory, and more demos teach little more.
constexpr std::size_t kMostDemos = 24;
constexpr std::size_t kMostTestInputs = 8;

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

Findings search_on(engine::SearchKernels& kernels, const Unit& unit, const Problem& problem,
                   const Options& options, Deadline deadline) {
  Budget budget(unit.evaluations / unit.shard.count, deadline, options.tick);
  Shortlist shortlist(problem, unit.earlier, options.stages, options.observer);
  CandidateSink sink(problem, shortlist);
  Subproblem whole;
  whole.problem = has_many_grids(problem) ? sample_of(problem, unit.round) : problem;
  Explorer(kernels, options.stages, options.memory, options.observer)
      .explore(sink, std::move(whole), budget, unit.shard);
  Candidates candidates = shortlist.ranked(unit.evaluations, budget);
  const auto adds_nothing = [&](const Candidate& each) {
    return !may_rank(unit.earlier, each) || std::ranges::count(unit.earlier, each) > 0;
  };
  if (unit.shard.count > 1) std::erase_if(candidates, adds_nothing);
  verify(candidates, unit.earlier, problem);
  return {std::move(candidates), budget.spent(), budget.is_late()};
}

}  // namespace

Findings Searcher::search(const Unit& unit, Deadline deadline) {
  const Problem problem = problem_of(engine_.tasks()[unit.task]);
  Findings findings{unit.earlier};
  if (!problem.is_searchable()) return findings;
  // A unit is a pure function, so one that a card cannot finish is done again on the CPU.
  const auto work = [&](engine::SearchKernels& kernels) {
    findings = search_on(kernels, unit, problem, options_, deadline);
    return findings.evaluations;
  };
  engine_.context().devices.search(unit.evaluations / unit.shard.count, work);
  return findings;
}

}  // namespace arcbatt::search
