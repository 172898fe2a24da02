#include "search/evolution/scorer.hpp"

#include <algorithm>
#include <utility>

#include "base/hash.hpp"
#include "base/stopwatch.hpp"
#include "engine/tape_executor.hpp"
#include "lang/interpreter.hpp"
#include "lang/module.hpp"
#include "lang/parser.hpp"
#include "search/candidate_sink.hpp"
#include "search/evolution/length.hpp"
#include "search/pairs.hpp"
#include "search/plausibility.hpp"

namespace arcbatt::search::evolution {
namespace {

namespace tape = kernels::tape;
using engine::Trials;

static_assert(Trials::kSpares >= 2 * Population::kCapacity, "each member has two spare boards");
int result_spare(std::size_t member) { return static_cast<int>(2 * member); }
int given_spare(std::size_t member) { return static_cast<int>(2 * member + 1); }

/// A child that gains this much on its parent starts afresh.
constexpr int kClearGain = 120;
/// Bounds a batch's memory, and the time between two looks at the clock.
constexpr std::size_t kMostTrials = 1 << 14;

}  // namespace

Scorer::Scorer(engine::Engine& engine, Typer& typer, const lang::Limits& budget,
               engine::Differs* differs, std::uint64_t seed)
    : typer_(typer),
      budget_(budget),
      tick_limit_(engine::tick_limit(budget)),
      differs_(differs),
      seed_(seed),
      statistics_(engine.context().statistics),
      trials_(engine),
      scores_(differs == nullptr ? 0 : differs->names().size()) {}

void Scorer::set_population(Population& population, const arc::Task& task,
                            std::function<bool()> is_late) {
  is_late_ = std::move(is_late);
  population_ = &population;
  task_ = &task;
  problem_ = problem_of(task);
  grids_.resize(problem_.inputs.size());
  trials_.set_task(task);
  const auto area = [](const arc::Pair& demo) { return demo.input.cells.size(); };
  smallest_demo_ = std::ranges::min_element(task.demos, {}, area) - task.demos.begin();
}

void Scorer::count(const Tally& work) {
  tally_.programs += work.programs;
  tally_.evaluations += work.evaluations;
  population_->evaluations += work.evaluations;
}

void Scorer::score(std::span<const Child> children) {
  const std::uint64_t earlier = tally_.evaluations;
  finalists_.clear();
  left_over_.clear();
  lay_out_members();
  run_probes(children);
  const std::size_t most = std::max<std::size_t>(kMostTrials / grids_.size(), 1);
  for (std::size_t first = 0; first < finalists_.size() && !is_late_(); first += most) {
    run_finalists(std::span(finalists_).subspan(first, std::min(most, finalists_.size() - first)));
  }
  for (const Child* const child : left_over_) {
    if (!child->grids.empty()) {
      take_grids(*child);
    } else if (child->may_interpret && !is_late_()) {
      interpret(*child);
    }
  }
  Population& population = *population_;
  population.evaluations += tally_.evaluations - earlier;
  if (!entries_.empty() && population.shelf.add(std::exchange(entries_, {}))) {
    population.has_changed = true;
  }
  population.select(newcomers_);
}

/// A member's probe is a demo that it gets wrong, and more often a small one.
void Scorer::lay_out_members() {
  Random& random = population_->random;
  probes_.clear();
  for (const Member& member : population_->members) {
    const std::size_t demos = problem_.demos();
    std::uint32_t probe = random.chance(40) ? smallest_demo_ : random.below(demos);
    while (!member.fits && member.outcomes[probe].mark == tape::kFullGrade) {
      probe = (probe + 1) % demos;
    }
    trials_.set_spare(result_spare(probes_.size()), probe, member.grids[probe]);
    for (std::uint32_t grid = 0; member.given && grid < grids_.size(); ++grid) {
      trials_.set_spare(given_spare(probes_.size()), grid, member.given->grids[grid]);
    }
    probes_.push_back(probe);
  }
}

std::size_t Scorer::place_of(const Member& member) const {
  return &member - population_->members.data();
}

const Given* Scorer::given_of(const Child& child) {
  return child.program.term.reads(Term::kSecond) ? child.member->given.get() : nullptr;
}

Fitness Scorer::size_up(const Child& child) {
  Fitness worth;
  worth.calls = child.calls;
  worth.bits = child.may_interpret ? bits_of(child.program.term) : kPlainCallBits * child.calls;
  if (const Given* const given = given_of(child)) {
    worth.calls += given->calls;
    worth.bits += given->bits;
  }
  // What is left of a solver keeps only a share of its allowance.
  worth.weight = worth.bits - std::min(child.parent->allowance, worth.bits * 7 / 10);
  return worth;
}

std::span<const Scorer::Result> Scorer::run(bool keeps_grids) {
  const std::span<const Result> results = trials_.run(batch_, tick_limit_, keeps_grids);
  tally_.evaluations += results.size();
  return results;
}

int Scorer::mark_of(std::uint32_t demo, const Result& result, const arc::Grid& grid) {
  int sum = static_cast<int>(result.grade);
  if (differs_ == nullptr) return sum;
  differs_->score(*task_, demo, grid, scores_);
  if (sum == tape::kFullGrade) return sum;
  for (const int score : scores_) sum += score * (tape::kFullGrade / engine::Differs::kFullScore);
  return sum / static_cast<int>(1 + scores_.size());
}

void Scorer::run_probes(std::span<const Child> children) {
  trials_.clear_tapes();
  batch_.clear();
  owners_.clear();
  for (const Child& child : children) {
    if (!child.grids.empty()) {
      left_over_.push_back(&child);
      continue;
    }
    Typer::Shortcuts shortcuts;
    std::uint32_t probe = smallest_demo_;
    if (child.member != nullptr) {
      const std::size_t place = place_of(*child.member);
      probe = probes_[place];
      shortcuts.given = Trials::distance_of(given_spare(place));
      // Most children only add to their parent, whose grid is known.
      shortcuts.known = child.parent->program.term.key();
      shortcuts.known_board = Trials::distance_of(result_spare(place));
    }
    if (const auto start = typer_.link(child.program, shortcuts, trials_.tapes())) {
      batch_.push_back({*start, probe});
      owners_.push_back(&child);
    } else {
      left_over_.push_back(&child);
    }
  }
  const std::span<const Result> results = run(differs_ != nullptr);
  for (std::size_t n = 0; n < results.size(); ++n) {
    if (results[n].status == tape::Status::kLeftBoard) left_over_.push_back(owners_[n]);
    if (results[n].status != tape::Status::kFinished) continue;
    const std::uint32_t demo = batch_[n].grid;
    if (differs_ != nullptr) trials_.fetch(n, grids_[0]);
    if (deserves_more(*owners_[n], demo,
                      {mark_of(demo, results[n], grids_[0]), results[n].fingerprint})) {
      finalists_.push_back(owners_[n]);
    }
  }
}

bool Scorer::deserves_more(const Child& child, std::uint32_t demo, const Member::Outcome& outcome) {
  const bool is_right = outcome.mark == tape::kFullGrade;
  const std::uint64_t key = mix(outcome.fingerprint, demo);
  if (child.member == nullptr) {
    Fitness worth = size_up(child);
    worth.mark = outcome.mark;
    if (is_right) return true;
    return worth.merit() > population_->floor() &&
           (child.change.empty() || population_->probes.note(key, worth.bits));
  }
  const Member& parent = *child.member;
  const Member::Outcome& old = parent.outcomes[demo];
  if (outcome.mark < old.mark) return false;
  const Fitness worth = size_up(child);
  if (parent.fits) return worth.calls <= parent.worth.calls;
  const std::uint32_t bound = parent.worth.calls + (outcome.fingerprint == old.fingerprint ? 0 : 1);
  if (outcome.mark == old.mark && worth.calls >= bound) return false;
  return is_right || population_->probes.note(mix(key, parent.strain.id), worth.bits);
}

void Scorer::run_finalists(std::span<const Child* const> finalists) {
  trials_.clear_tapes();
  batch_.clear();
  owners_.clear();
  for (const Child* const child : finalists) {
    const int spare = child->member != nullptr ? given_spare(place_of(*child->member)) : 0;
    const auto start = typer_.link(child->program, {Trials::distance_of(spare)}, trials_.tapes());
    if (!start) continue;
    owners_.push_back(child);
    for (std::uint32_t grid = 0; grid < grids_.size(); ++grid) batch_.push_back({*start, grid});
  }
  const std::span<const Result> all = run(true);
  for (std::size_t n = 0; n < owners_.size() && !is_late_(); ++n) {
    const std::span<const Result> results = all.subspan(n * grids_.size(), grids_.size());
    if (std::ranges::count(results, tape::Status::kFailed, &Result::status) != 0) continue;
    if (std::ranges::count(results, tape::Status::kLeftBoard, &Result::status) != 0) {
      left_over_.push_back(owners_[n]);
    } else {
      consider(*owners_[n], results, n * grids_.size(), false);
    }
  }
}

void Scorer::interpret(const Child& child) {
  const std::string source = source_of(child.program);
  const lang::File file = lang::parse_file(source);
  if (!file.functions.at(0).error.empty()) return;
  lang::Module module;
  try {
    module.add(file.functions[0], lang::FileScope{});
  } catch (const lang::SourceError&) {
    return;  // A library can hold anything.
  }
  lang::Interpreter interpreter(module.graph(), budget_);
  std::vector<Result> results;
  interpreter.set_input(problem_.inputs[0], task_->demos);
  for (std::uint32_t grid = 0; grid < grids_.size(); ++grid) {
    if (is_late_()) return;
    if (grid != 0) interpreter.set_next_input(problem_.inputs[grid]);
    Stopwatch watch;
    const lang::Result value = interpreter.run(module.program(0));
    statistics_.interpreter_nanoseconds += watch.lap();
    ++statistics_.interpreted_evaluations;
    ++tally_.evaluations;
    // The interpreter takes several times as long over a tick as a tape does.
    const std::uint64_t ticks = (source.size() * 64 + interpreter.machine().spent().work) / 2;
    interpreted_ticks_ = std::clamp<std::uint64_t>(ticks, grid == 0 ? 0 : interpreted_ticks_, ~0U);
    if (value.failure) return;
    grids_[grid] = lang::to_grid(value.value);
    if (grids_[grid].cells.empty()) return;
    results.push_back(trials_.grade(grid, grids_[grid]));
    if (grid == 0 &&
        !deserves_more(child, 0, {mark_of(0, results[0], grids_[0]), results[0].fingerprint}))
      return;
  }
  consider(child, results, 0, true);
}

void Scorer::take_grids(const Child& child) {
  grids_ = child.grids;
  std::vector<Result> results;
  results.reserve(grids_.size());
  for (std::uint32_t n = 0; n < grids_.size(); ++n) results.push_back(trials_.grade(n, grids_[n]));
  interpreted_ticks_ = 0;
  consider(child, results, 0, true);
}

void Scorer::consider(const Child& child, std::span<const Result> results, std::size_t first_trial,
                      bool is_interpreted) {
  bool has_grids = is_interpreted;
  const auto fetch = [&] {
    for (std::size_t n = 0; !has_grids && n < grids_.size(); ++n) {
      trials_.fetch(first_trial + n, grids_[n]);
    }
    has_grids = true;
  };
  if (differs_ != nullptr) fetch();
  Member member;
  Fitness& worth = member.worth = size_up(child);
  std::vector<DifferScore> scores(scores_.size());
  member.outcomes.reserve(problem_.demos());
  for (std::uint32_t n = 0; n < results.size(); ++n) {
    worth.marks.add(results[n].grade, results[n].fingerprint);
    if (n >= problem_.demos()) continue;
    member.outcomes.push_back({mark_of(n, results[n], grids_[n]), results[n].fingerprint});
    worth.mark += member.outcomes.back().mark;
    worth.cost += results[n].ticks;
    for (std::size_t k = 0; k < scores.size(); ++k) scores[k].score += scores_[k];
  }
  worth.mark /= static_cast<int>(problem_.demos());
  worth.has_given = is_interpreted || given_of(child) != nullptr;
  if (worth.has_given) worth.cost = 0;
  if (child.member != nullptr) {
    const Fitness& old = child.member->worth;
    const int gain = worth.merit() - old.merit();
    worth.tries = gain >= kClearGain ? 0 : gain > 0 ? old.tries / 2 : old.tries;
  }
  member.fits = worth.marks.demos_right == problem_.demos();
  // A stored program is on the shelf already, and still has answers to give.
  if (!population_->wants(worth) && !population_->shelves(worth) &&
      !(member.fits && child.change.empty())) {
    return;
  }
  fetch();
  member.grids = grids_;
  keep(child, std::move(member), is_interpreted, std::move(scores));
}

void Scorer::keep(const Child& child, Member member, bool is_interpreted,
                  std::vector<DifferScore> scores) {
  const Strain& parent = *child.parent;
  const Fitness& worth = member.worth;
  Strain& strain = member.strain = {child.program, 0, parent.ancestry, worth.bits - worth.weight};
  if (is_interpreted) {
    member.given = std::make_shared<const Given>(
        Given{child.program.term, member.grids, worth.calls, worth.bits, interpreted_ticks_});
    strain.program.term = Term::name("J");
  } else if (given_of(child) != nullptr) {
    member.given = child.member->given;
  }
  const Program whole = member.whole();
  std::string source = source_of(whole);
  strain.id = program_id(source);
  if (!child.change.empty()) {
    strain.ancestry.change = child.change;
    strain.ancestry.parents = {parent.id};
    if (child.mate != nullptr) strain.ancestry.parents.push_back(child.mate->id);
    strain.ancestry.generation += 1;
    strain.ancestry.seed = seed_;
  }
  // The children of a trivial program start families of their own.
  const bool is_founder =
      child.member != nullptr ? child.member->worth.calls < 2 : parent.program.term == Term();
  member.family = is_founder                ? strain.id
                  : child.member != nullptr ? child.member->family
                                            : parent.id;
  member.has_shape = std::equal(problem_.outputs.begin(), problem_.outputs.end(),
                                member.grids.begin(), ops::same_shape);

  const std::vector<Entry>& stored = population_->shelf.entries;
  if (member.fits || stored.empty() || worth.marks.grade >= stored[0].marks.grade) {
    offer_answers(member, source);
  }
  if (population_->shelves(worth)) {
    for (std::size_t k = 0; k < scores.size(); ++k) scores[k].name = differs_->names()[k];
    std::uint32_t size = count_calls(whole.term);
    for (const Term& fact : facts_of(whole.term)) size += std::ranges::count(fact.text(), '(');
    entries_.push_back(
        {std::move(source), worth.marks, size, worth.cost, std::move(scores), strain.ancestry});
  }
  if (population_->wants(worth)) newcomers_.push_back(std::move(member));
}

void Scorer::offer_answers(const Member& member, const std::string& source) {
  Candidate candidate;
  candidate.source = source;
  candidate.stage = member.strain.ancestry.generation == 0 ? Stage::kBattery : Stage::kEvolution;
  candidate.demos_wrong = problem_.demos() - member.worth.marks.demos_right;
  double right = 0;
  for (std::size_t n = 0; n < member.grids.size(); ++n) {
    const arc::Grid& grid = member.grids[n];
    if (n >= problem_.demos()) {
      candidate.answers.push_back(arc::is_picture(grid) ? grid : arc::Grid());
    } else {
      const arc::Grid& output = problem_.outputs[n];
      right += 1 - static_cast<double>(cells_wrong(grid, output)) /
                       static_cast<double>(output.cells.size());
    }
  }
  candidate.cells_right = static_cast<float>(right / static_cast<double>(problem_.demos()));
  candidate.bits = static_cast<float>(kCallBits + member.worth.weight) +
                   static_cast<float>(implausibility(problem_, candidate.answers));
  add_candidate(population_->candidates, std::move(candidate));
  population_->has_changed = true;
}

}  // namespace arcbatt::search::evolution
