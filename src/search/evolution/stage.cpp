#include "search/evolution/stage.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <string>
#include <utility>

#include "search/confidence.hpp"
#include "search/evolution/breeder.hpp"
#include "search/plausibility.hpp"
#include "search/views/simpler.hpp"

namespace arcbatt::search {
namespace {

using evolution::Breeder;
using evolution::Tally;

/// A smaller round gains more from the other stages.
constexpr std::uint64_t kLeastRound = 2'000'000;
constexpr double kMostShare = 0.1;
/// The stage's gains come early: three times this budget solves no more.
constexpr double kMostBudget = 600'000;
/// Of the stage's own budget; the rest is for mending.
constexpr double kBreedingShare = 0.35;
constexpr std::size_t kMostProposals = 8;
/// For a near miss's first mending. Each later one gets four times more.
constexpr double kMendingBudget = 20'000;
constexpr std::uint64_t kLeastMendingBudget = 4000;
/// For a new step of the best fit. Steps come several to a production, so one is less than a free
/// choice. The other programs pay in full, so that evolution does not take both answers lightly.
constexpr double kProductionStepBits = 4;

/// In evaluations, as a `Budget` counts them.
std::uint64_t effort_of(const Tally& tally) {
  return 4 * tally.programs + 2 * tally.evaluations + tally.ticks / 1000;
}

/// The near misses that a population starts from, and what each took to describe.
class SeedPrograms {
 public:
  void add(std::string source, double bits) {
    Entry& entry = entries_.emplace_back();
    entry.source = std::move(source);
    // No solver has such a name. Its steps count in full, as it solves no task.
    entry.ancestry = {std::to_string(entries_.size()), "seed", {}, 1};
    const auto steps = static_cast<double>(std::ranges::count(entry.source, '='));
    lengths_[entry.ancestry.founder] = {steps, std::max(bits - kCallBits * steps, 0.0)};
  }

  [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }

  /// A seed program's tables are no shorter for being inherited.
  [[nodiscard]] double bits_of(double size, const Ancestry& line, double step_bits) const {
    const auto found = lengths_.find(line.founder);
    const Length founder = found != lengths_.end() ? found->second : Length{};
    const double inherited = std::min(size, founder.steps);
    return kLuckBits + founder.extra_bits + kCallBits * inherited + step_bits * (size - inherited);
  }

 private:
  /// What so many tries find is likelier to fit by chance.
  static constexpr double kLuckBits = 10;

  struct Length {
    double steps = 0;
    double extra_bits = 0;
  };

  std::vector<Entry> entries_;
  std::map<std::string, Length> lengths_;
};

/// Beside a short fit, what evolution finds is more often a chance fit than a better one.
bool is_open(const Candidates& candidates) { return need_of_search(candidates) == 1; }

/// Lets the other stages go on from one near miss after another. Their near misses join the pool.
void mend(CandidateSink& sink, NearMissPool& pool, Random random, Explorer& explorer,
          Budget& budget) {
  while (budget.left() > kLeastMendingBudget) {
    // Whether a short program or an accurate one is the better start differs by task, so the
    // weights vary.
    const NearMissPool::Weights weights{1.0 * random.below(70), 1.0 * random.below(40)};
    NearMissPool::Member* const parent = pool.choose(weights, sink.bits_to_beat() - kCallBits);
    if (parent == nullptr) return;
    budget.spend(100);
    const double allowance = kMendingBudget * std::pow(4, parent->tries++);
    Budget share = budget.share(std::min(1.0, allowance / static_cast<double>(budget.left())));
    explorer.explore(sink, view_from(parent->near_miss, sink.problem(), 1), share, 0);
  }
}

/// Evolution's best finds are close kin, and right or wrong together. So only one new answer is
/// taken, which leaves the other attempt to the other stages.
void take_best(Candidates finds, Candidates& candidates) {
  for (Candidate& find : finds) {
    if (std::ranges::count(candidates, find) != 0) continue;
    const bool is_new = std::ranges::count(candidates, find.answers, &Candidate::answers) == 0;
    find.stage = Stage::kEvolution;
    add_candidate(candidates, std::move(find));
    if (is_new) return;
  }
}

}  // namespace

EvolutionStage::EvolutionStage(engine::Engine& engine, std::uint64_t seed, Stages stages)
    : engine_(engine),
      seed_(seed),
      stages_(stages),
      is_alone_(!stages.has(Stage::kEnumeration) && !stages.has(Stage::kComposition) &&
                !stages.has(Stage::kRules)) {}
EvolutionStage::~EvolutionStage() = default;

double EvolutionStage::share_of(const Unit& unit) const {
  if (!stages_.has(Stage::kEvolution)) return 0;
  if (is_alone_) return 1;
  if (unit.evaluations < kLeastRound || !is_open(unit.earlier)) return 0;
  return std::min(kMostShare, kMostBudget / static_cast<double>(unit.evaluations));
}

Breeder& EvolutionStage::breeder() {
  if (!breeder_) {
    const evolution::Settings settings{
        .seed = seed_, .tweaks = 8, .tweak_ticks = ~0U, .takes_lookups = false};
    breeder_ = std::make_unique<Breeder>(engine_, settings);
    for (const engine::Solver& solver : engine_.battery().solvers()) {
      breeder_->add_seed(solver.source, {solver.name, "seed", {}});
    }
  }
  return *breeder_;
}

void EvolutionStage::breed(const Unit& unit, const CandidateSink& sink,
                           const Candidates& candidates, CandidateSink& own, Budget& budget) {
  SeedPrograms founders;
  for (const Candidate& candidate : candidates) {
    // A fit needs no mending, and a long one would hide the short ones that there may be.
    if (candidate.fits()) continue;
    // What is odd in its answers is not inherited: each child's are judged anew.
    founders.add(candidate.source,
                 candidate.bits - implausibility(sink.problem(), candidate.answers));
  }
  for (const NearMiss& near_miss : sink.near_misses())
    founders.add(near_miss.term.function_text(), near_miss.bits);

  Breeder& farm = breeder();
  Shelf shelf;
  shelf.demos = static_cast<std::uint32_t>(sink.problem().demos());
  evolution::Population population = farm.start(unit.task, shelf, unit.round);
  Budget share = budget.share(is_alone_ ? 1 : kBreedingShare);
  std::uint64_t charged = effort_of(farm.tally());
  const auto charge = [&] {
    const std::uint64_t earlier = std::exchange(charged, effort_of(farm.tally()));
    return share.spend(charged - earlier + Breeder::kBrood / 8);
  };
  farm.visit(population);
  farm.plant(founders.entries());
  farm.sow(charge);
  // Some generations after the first fit make it shorter.
  for (int spare = 8; spare > 0 && charge(); spare -= population.is_settled() ? 1 : 0) farm.breed();

  const auto propose = [&](const std::string& source, std::uint32_t size, const Ancestry& line,
                           double step_bits) {
    const std::optional<Term> term = line.change == "seed" ? std::nullopt : farm.term_of(source);
    if (term)
      own.propose(*term, founders.bits_of(size, line, step_bits), Finder::evolution, budget);
  };
  const std::vector<Entry>& best = population.shelf.entries;
  for (const Entry& entry : std::span(best).first(std::min(best.size(), kMostProposals))) {
    const bool is_best_fit = &entry == best.data() && population.shelf.fits(entry);
    propose(entry.source, entry.size, entry.ancestry,
            is_best_fit ? kProductionStepBits : kCallBits);
  }
  // The shelf's best are much alike, and often patched. The parents are varied and short.
  const auto& parents = population.members;
  for (const auto& parent :
       std::span(parents).first(std::min(parents.size(), 2 * kMostProposals))) {
    propose(farm.source_of(parent), parent.worth.steps, parent.strain.ancestry, kCallBits);
  }
}

void EvolutionStage::run(const Unit& unit, const CandidateSink& sink, NearMissPool& pool,
                         Candidates& candidates, Explorer& explorer, Budget& budget) {
  if (budget.is_spent() || !(is_alone_ || is_open(candidates))) return;
  Shortlist finds(sink.problem(), candidates, stages_);
  CandidateSink own(sink.problem(), finds, &pool);
  breed(unit, sink, candidates, own, budget);
  if (!is_alone_) mend(own, pool, Random(mix(seed_, unit.round)), explorer, budget);
  take_best(finds.ranked(unit.evaluations, budget), candidates);
}

}  // namespace arcbatt::search
