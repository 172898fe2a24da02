#include "search/evolution/breeder.hpp"

#include <algorithm>
#include <utility>

#include "lang/printer.hpp"

namespace arcbatt::search::evolution {
namespace {

// The shares of children, in percent, that have no parent in the population.
constexpr std::uint32_t kFromStrangers = 12;
constexpr std::uint32_t kFromNothing = 14;

/// A step takes the host about as long as so many ticks take a tape.
constexpr std::uint64_t kTicksInStep = 256;
/// In steps: a parent of no more effort than this is never passed over.
constexpr std::uint64_t kFreeEffort = 10;
constexpr int kMostParentDraws = 16;

/// A mutant may be longer only if its parent is.
constexpr std::size_t kMostSteps = 64;
/// A population that has run out of new children is not waited for.
constexpr std::size_t kMostDraws = 8 * Breeder::kBrood;

}  // namespace

Breeder::Breeder(engine::Engine& engine, const Settings& settings)
    : engine_(engine),
      settings_(settings),
      scorer_(engine, vocabulary_, typer_, settings.budget, settings.differs, settings.seed),
      brood_(kBrood) {
  identity_.id = program_id(vocabulary_.print(identity_.genome));
  identity_.ancestry = {"identity", "seed", {}, 0, settings.seed};
}

std::optional<Strain> Breeder::strain_of(std::string_view source, Ancestry ancestry,
                                         bool is_solver) {
  std::optional<Genome> genome = vocabulary_.read(source);
  if (!genome) return std::nullopt;
  const std::uint64_t id = program_id(vocabulary_.print(*genome));
  // A solver that was evolved may fit by chance.
  const std::size_t steps = genome->steps.size() / (ancestry.generation == 0 ? 1 : 3);
  return Strain{std::move(*genome), id, std::move(ancestry),
                is_solver ? static_cast<std::uint32_t>(steps * 7 / 10) : 0};
}

void Breeder::add_seed(std::string_view source, Ancestry ancestry) {
  if (auto strain = strain_of(source, std::move(ancestry), true)) {
    strangers_.push_back(&seeds_.emplace_back(std::move(*strain)));
  }
}

void Breeder::receive(std::span<const Migrant> migrants) {
  arrivals_.clear();
  for (const Migrant& migrant : migrants) {
    std::optional<Strain> strain = strain_of(migrant.source, migrant.ancestry, migrant.fits);
    if (!strain) continue;
    strain->id = migrant.parent;
    if (migrant.fits) finds_[migrant.task] = *strain;
    arrivals_.push_back({migrant.task, migrant.fits, std::move(*strain)});
  }
  strangers_.resize(seeds_.size());
  for (auto& [task, find] : finds_) strangers_.push_back(&find);
}

Population Breeder::start(std::uint32_t task, Shelf shelf, std::uint64_t salt) const {
  std::uint64_t seed = mix(mix(program_id(engine_.tasks()[task].id), settings_.seed), salt);
  // A run that goes on from a library must not repeat the one that made it.
  for (const Entry& entry : shelf.entries) seed = mix(seed, program_id(entry.source));
  Population population;
  population.task = task;
  population.random = Random(seed);
  population.shelf = std::move(shelf);
  return population;
}

void Breeder::visit(Population& population, std::function<bool()> is_late) {
  population_ = &population;
  const arc::Task& task = engine_.tasks()[population.task];
  typer_.set_task(task);
  variation_.set_task(task);
  scorer_.set_population(population, task, std::move(is_late));
}

bool Breeder::is_new(const Child& child) {
  std::uint64_t hash = vocabulary_.hash(child.genome, child.genome.result);
  if (child.member != nullptr && child.member->given && child.genome.uses(kGiven)) {
    hash = mix(hash, child.member->given->hash);
  }
  return population_->programs.note(mix(hash, static_cast<int>(child.genome.language)));
}

void Breeder::score_brood() {
  scorer_.score(std::span(brood_).first(std::exchange(born_, 0)));
  typer_.trim();
}

void Breeder::enter(const Strain& strain, std::string_view change, bool may_interpret) {
  Child& child = brood_[born_];
  child = {strain.genome, &strain, nullptr, nullptr, change, may_interpret};
  if (!settings_.takes_lookups && !scorer_.reads_only_facts(child.genome)) return;
  typer_.refresh(child.genome);
  if (is_new(child) && ++born_ == kBrood) score_brood();
}

void Breeder::plant(std::span<const Entry> entries) {
  std::deque<Strain> strains;
  for (const Entry& entry : entries) {
    if (auto strain = strain_of(entry.source, entry.ancestry, entry.ancestry.generation == 0)) {
      enter(strains.emplace_back(std::move(*strain)), {}, true);
    }
  }
  score_brood();
}

void Breeder::sow(const std::function<bool()>& may_go_on) {
  plant(std::vector(population_->shelf.entries));
  enter(identity_, {}, true);
  for (const Strain& seed : seeds_) {
    enter(seed, {}, true);
    if (born_ == 0 && !may_go_on()) break;
  }
  score_brood();
}

void Breeder::welcome() {
  for (Arrival& arrival : arrivals_) {
    if (arrival.task == population_->task) continue;
    // One that has a tape is a mutant like any other, and fails if it leaves the board.
    typer_.refresh(arrival.strain.genome);
    enter(arrival.strain, "migration", arrival.fits && !typer_.is_linkable(arrival.strain.genome));
  }
  score_brood();
}

void Breeder::breed() {
  Population& population = *population_;
  const std::uint64_t seed = population.random.below(1U << 31);
  random_ = Random(mix(seed << 32, population.random.below(1U << 31)));
  neighbours_.clear();
  for (Member& member : population.members) {
    typer_.refresh(member.strain.genome);
    neighbours_.push_back(&member.strain);
  }
  tweaks_left_ = settings_.tweaks;
  for (std::size_t draw = 0; draw < kMostDraws && born_ < kBrood; ++draw) {
    Child& child = brood_[born_];
    child.member = nullptr;
    child.may_interpret = false;
    if (!make_child(child) || !is_new(child)) continue;
    child.mate = variation_.mate();
    child.change = change_name(variation_.change());
    tweaks_left_ -= child.may_interpret ? 1 : 0;
    ++born_;
  }
  score_brood();
}

/// The costlier a parent's children are to make and to run, the fewer it has.
Member& Breeder::choose_parent() {
  std::vector<Member>& members = population_->members;
  for (int draw = 1;; ++draw) {
    Member& member = members[random_.early(members.size())];
    const std::uint64_t ticks = member.worth.cost / population_->shelf.demos;
    const std::uint64_t effort = member.strain.genome.steps.size() + ticks / kTicksInStep;
    if (draw == kMostParentDraws || random_.below(effort) < kFreeEffort) return member;
  }
}

bool Breeder::make_child(Child& child) {
  std::vector<Member>& members = population_->members;
  Variation::Setting setting{false, variation_.keeps_shape(), strangers_, neighbours_};
  const std::uint32_t roll = random_.below(100);
  if (roll < kFromStrangers && !strangers_.empty()) {
    child.parent = random_.among(strangers_);
    return variation_.transplant(child.parent->genome, setting, child.genome);
  }
  child.parent = &identity_;
  if (roll >= kFromStrangers + kFromNothing && !members.empty()) {
    Member& member = choose_parent();
    ++member.worth.tries;
    child.member = &member;
    child.parent = &member.strain;
    setting.has_given = member.given != nullptr;
    setting.has_shape = member.has_shape;
    if (setting.has_given && is_tweak_due(*member.given)) return tweak(member, child);
  }
  const Genome& parent = child.parent->genome;
  return variation_.mutate(parent, setting, child.genome) &&
         child.genome.steps.size() <= std::max(kMostSteps, parent.steps.size());
}

bool Breeder::is_tweak_due(const InterpretedParent& given) {
  if (!given.can_change || tweaks_left_ <= 0 || !random_.chance(30)) return false;
  if (given.ticks <= settings_.tweak_ticks) return true;
  if (random_.below(given.ticks) < settings_.tweak_ticks) return true;
  // The turn is lost, or another draw of this parent would take it.
  --tweaks_left_;
  return false;
}

bool Breeder::tweak(Member& parent, Child& child) {
  child.genome = vocabulary_.joined(parent.given->genome, parent.strain.genome);
  child.may_interpret = true;
  if (!variation_.tweak(child.genome)) return false;
  typer_.refresh(child.genome);
  return true;
}

std::optional<Migrant> Breeder::emigrant() {
  const Shelf& shelf = population_->shelf;
  if (shelf.entries.empty()) return std::nullopt;
  const Entry& best = shelf.entries.front();
  std::optional<Genome> genome = vocabulary_.read(best.source);
  if (!genome) return std::nullopt;
  if (scorer_.reads_only_facts(*genome)) variation_.generalise(*genome);
  return Migrant{population_->task, shelf.fits(best), vocabulary_.print(*genome),
                 program_id(best.source), best.ancestry};
}

std::string Breeder::source_of(const Member& member) const {
  const Genome& genome = member.strain.genome;
  return vocabulary_.print(member.given ? vocabulary_.joined(member.given->genome, genome)
                                        : genome);
}

std::optional<Term> Breeder::term_of(std::string_view source) {
  const std::optional<Genome> genome = vocabulary_.read(source);
  if (!genome || genome->language != lang::Language::kArcDsl ||
      !scorer_.reads_only_facts(*genome)) {
    return std::nullopt;
  }
  std::vector<Term> terms;
  const auto term_at = [&](Operand operand) {
    if (is_step(operand)) return terms[operand];
    const Atom& atom = vocabulary_[operand];
    if (atom.kind != Atom::Kind::kFact) return Term::read(atom.text);
    return Term::read(lang::to_string(typer_.meaning(operand).value));
  };
  for (const Step& step : genome->steps) {
    std::vector<Term> arguments;
    for (const Operand part : step.parts().subspan(1)) arguments.push_back(term_at(part));
    const Term callee = term_at(step.operands[0]);
    if (callee == Term::name("_tuple")) {
      terms.push_back(Term::tuple(std::move(arguments)));
    } else if (callee == Term::name("_set")) {
      terms.push_back(Term::call("toset", {Term::tuple(std::move(arguments))}));
    } else {
      terms.push_back(Term::call(callee, std::move(arguments)));
    }
  }
  return term_at(genome->result);
}

}  // namespace arcbatt::search::evolution
