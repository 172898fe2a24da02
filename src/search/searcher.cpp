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

}  // namespace

struct Searcher::State {
  engine::Engine& engine;
  Options options;

  Findings search(const Unit& unit, const Problem& problem, engine::SearchKernels& kernels,
                  Deadline deadline);
};

Searcher::Searcher(engine::Engine& engine, Options options)
    : state_(new State{engine, std::move(options)}) {}
Searcher::~Searcher() = default;

Findings Searcher::search(const Unit& unit, Deadline deadline) {
  const Problem problem = problem_of(state_->engine.tasks()[unit.task]);
  Findings findings{unit.earlier};
  if (!problem.is_searchable()) return findings;
  // A unit is a pure function, so one that a card cannot finish is done again on the CPU.
  state_->engine.context().devices.search(unit.evaluations, [&](engine::SearchKernels& kernels) {
    findings = state_->search(unit, problem, kernels, deadline);
    return findings.evaluations;
  });
  return findings;
}

Findings Searcher::State::search(const Unit& unit, const Problem& problem,
                                 engine::SearchKernels& kernels, Deadline deadline) {
  Findings findings;
  Budget budget(unit.evaluations, deadline, options.tick);
  const bool samples = has_many_grids(problem);
  Shortlist shortlist(problem, unit.earlier, options.stages, options.observer);
  CandidateSink sink(problem, shortlist);
  Explorer explorer(kernels, options.stages, options.memory, options.observer);
  Budget first = budget.share(1);
  if (samples) {
    // As a view, whose programs are run on the whole task before they count.
    Subproblem sample;
    sample.problem = sample_of(problem, unit.round);
    explorer.explore(sink, std::move(sample), first, Explorer::kMostNestedViews);
  } else {
    explorer.explore(sink, first);
  }
  findings.candidates = shortlist.ranked(unit.evaluations, budget);
  verify(findings.candidates, unit.earlier, problem);
  findings.evaluations = budget.spent();
  findings.timed_out = budget.is_late();
  return findings;
}

}  // namespace arcbatt::search
