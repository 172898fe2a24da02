#include "search/evolution/breeder.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "base/hash.hpp"
#include "engine/batch.hpp"
#include "lang/primitives.hpp"
#include "search/candidate_sink.hpp"
#include "search/enumeration/values.hpp"
#include "search/evolution/length.hpp"
#include "search/pairs.hpp"
#include "search/plausibility.hpp"

namespace arcbatt::search::evolution {
namespace {

// The shares of mutants, in percent, that have no parent in the population.
constexpr std::uint32_t kFromStrangers = 12;
constexpr std::uint32_t kFromNothing = 14;

/// A call takes the host about as long as so many ticks take a tape.
constexpr std::uint64_t kTicksInCall = 256;
/// In calls: a parent of no more effort than this is never passed over.
constexpr std::uint64_t kFreeEffort = 10;
constexpr int kMostParentDraws = 16;

/// A mutant may have more only if its parent has.
constexpr std::size_t kMostCalls = 64;
/// Likewise for a child by the table.
constexpr std::size_t kMostTableCalls = 160;
/// A population that has run out of new mutants is not waited for.
constexpr std::size_t kMostDraws = 8 * Breeder::kBrood;
/// The founder and the change of a program that the search found.
constexpr std::string_view kFromSearch = "search";
/// The most mutants in a generation that need the interpreter.
constexpr int kMostTweaks = 4;
/// A program that takes the interpreter more ticks than this on a grid is tweaked less often.
constexpr std::uint32_t kTweakTicks = 40'000;

/// Every second litter has twice as many programs, every fourth four times, and so on: it takes
/// many small ones to build on a parent, and a large one to make a long leap.
constexpr std::uint64_t kLeastLitter = 12'288;
constexpr int kMostDoublings = 4;
constexpr std::uint64_t kGenerationsForLitter = 2;
/// What the shortest step or layer that is worth adding takes.
constexpr std::uint32_t kLeastAddedBits = 18;
/// A litter wears its parent as so many mutants do.
constexpr std::uint64_t kTriesForLitter = 32;
constexpr std::size_t kMostFragments = 96;
constexpr std::size_t kMostFragmentCalls = 6;
constexpr int kDearestFragment = 40;

std::optional<Strain> strain_of(std::string_view source, Ancestry ancestry, bool is_solver) {
  std::optional<Program> program = read_program(source);
  if (!program) return std::nullopt;
  const std::uint64_t id = program_id(source_of(*program));
  // A solver that was evolved may fit by chance.
  const int bits = bits_of(program->term) / (ancestry.generation == 0 ? 1 : 3);
  return Strain{std::move(*program), id, std::move(ancestry),
                is_solver ? static_cast<std::uint32_t>(bits * 7 / 10) : 0};
}

std::optional<Strain> strain_of(const Entry& entry) {
  const bool is_solver = entry.ancestry.generation == 0 && entry.ancestry.change != kFromSearch;
  return strain_of(entry.source, entry.ancestry, is_solver);
}

/// The answers of a shelf's best two. They are run from their text, as a term has lost any note
/// on the order of its sets.
Candidates stored_answers(const Shelf& shelf, const arc::Task& task, const lang::Limits& limits) {
  Candidates candidates;
  for (const Entry& entry :
       std::span(shelf.entries).first(std::min<std::size_t>(shelf.entries.size(), 2))) {
    const std::optional<Strain> strain = strain_of(entry);
    std::optional<Candidate> candidate =
        strain ? judge_source(entry.source, task, limits) : std::nullopt;
    if (!candidate) continue;
    candidate->stage = entry.ancestry.generation == 0 ? Stage::kBattery : Stage::kEvolution;
    candidate->bits =
        static_cast<float>(kCallBits + bits_of(strain->program.term) - strain->allowance) +
        static_cast<float>(implausibility(problem_of(task), candidate->answers));
    add_candidate(candidates, std::move(*candidate));
  }
  return candidates;
}

bool is_table_call(const Term& call) {
  return ops::find_operation(lang::primitives()[primitive_of(call.parts()[0])].name) != nullptr;
}

void add_fragments(const Program& program, std::vector<Term>& fragments) {
  if (program.language != lang::Language::kArcDsl) return;
  for (const Term& call : calls_of(program.term)) {
    if (!is_table_call(call)) continue;
    const std::vector<Term> calls = calls_of(call);
    if (calls.size() > 1 && calls.size() <= kMostFragmentCalls &&
        std::ranges::all_of(calls, is_table_call)) {
      fragments.push_back(call);
    }
  }
}

}  // namespace

Breeder::Breeder(engine::Engine& engine, const Settings& settings)
    : engine_(engine),
      settings_(settings),
      scorer_(engine, typer_, settings.budget, settings.differs, settings.seed) {
  identity_.id = program_id(source_of(identity_.program));
  identity_.ancestry = {"identity", "seed", {}, 0, settings.seed};
}

void Breeder::add_seed(std::string_view source, Ancestry ancestry) {
  if (auto strain = strain_of(source, std::move(ancestry), true)) {
    strangers_.push_back(&seeds_.emplace_back(std::move(*strain)));
    add_fragments(seeds_.back().program, fragments_);
    seed_fragments_ = fragments_.size();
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
  fragments_.resize(seed_fragments_);
  for (const auto& [task, find] : finds_) {
    strangers_.push_back(&find);
    add_fragments(find.program, fragments_);
  }
}

Population Breeder::start(std::uint32_t task, Shelf shelf) const {
  std::uint64_t seed = mix(program_id(engine_.tasks()[task].id), settings_.seed);
  // A run that goes on from a library must not repeat the one that made it.
  for (const Entry& entry : shelf.entries) seed = mix(seed, program_id(entry.source));
  Population population;
  population.task = task;
  population.random = Random(seed);
  population.candidates = stored_answers(shelf, engine_.tasks()[task], settings_.budget);
  population.has_changed = !population.candidates.empty();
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

bool Breeder::note(const Child& child) {
  const auto& [term, language] = child.program;
  const std::uint64_t given = term.reads(Term::kSecond) ? child.member->given->term.key() : 0;
  const bool is_news =
      population_->programs.note(mix(term.key(), given + static_cast<int>(language)));
  scorer_.count({is_news ? 1U : 0U, 0});
  return is_news;
}

void Breeder::score_brood() {
  scorer_.score(brood_);
  brood_.clear();
  typer_.trim();
}

void Breeder::enter(const Strain& strain, std::string_view change, bool may_interpret) {
  brood_.push_back({strain.program, &strain, nullptr, nullptr, change, may_interpret});
  // It is run even if it seems old, as a seed or a fit must not be lost to a mistake.
  note(brood_.back());
  if (brood_.size() == kBrood) score_brood();
}

void Breeder::plant(std::span<const Entry> entries) {
  std::deque<Strain> strains;
  for (const Entry& entry : entries) {
    if (auto strain = strain_of(entry)) enter(strains.emplace_back(std::move(*strain)), {}, true);
  }
  score_brood();
}

void Breeder::adopt(const Candidates& found) {
  std::vector<Entry> entries;
  for (const Candidate& candidate : found) {
    Entry& entry = entries.emplace_back();
    entry.source = candidate.source;
    entry.ancestry = {std::string(kFromSearch), std::string(kFromSearch), {}, 0, settings_.seed};
  }
  Candidates candidates = population_->candidates;
  plant(entries);
  // Planting has ranked them by their length alone, and the search knows more.
  for (const Candidate& candidate : found) add_candidate(candidates, candidate);
  population_->candidates = std::move(candidates);
  population_->has_changed = true;
}

void Breeder::sow(const std::function<bool()>& may_go_on) {
  plant(std::vector(population_->shelf.entries));
  enter(identity_, {}, true);
  for (const Strain& seed : seeds_) {
    enter(seed, {}, true);
    if (brood_.empty() && !may_go_on()) break;
  }
  score_brood();
}

void Breeder::welcome() {
  for (const Arrival& arrival : arrivals_) {
    if (arrival.task == population_->task) continue;
    // One that has a tape is a mutant like any other, and fails if it leaves the board.
    const bool has_tape = typer_.is_linkable(arrival.strain.program);
    if (has_tape || arrival.fits) enter(arrival.strain, "migration", !has_tape);
  }
  score_brood();
}

void Breeder::breed(std::uint64_t evaluations, Deadline deadline) {
  Population& population = *population_;
  const std::uint64_t seed = population.random.below(1U << 31);
  random_ = Random(mix(seed << 32, population.random.below(1U << 31)));
  ++population.generations;
  neighbours_.clear();
  for (const Member& member : population.members) neighbours_.push_back(&member.strain);
  tweaks_left_ = kMostTweaks;
  for (std::size_t draw = 0; draw < kMostDraws && brood_.size() < kBrood; ++draw) {
    std::optional<Child> child = mutant();
    if (!child || !note(*child)) continue;
    child->mate = variation_.mate();
    child->change = change_name(variation_.change());
    tweaks_left_ -= child->may_interpret ? 1 : 0;
    brood_.push_back(std::move(*child));
  }
  if (settings_.adds_pictures && population.generations % kGenerationsForLitter == 0)
    add_litter(evaluations, deadline);
  score_brood();
}

/// The costlier a parent's children are to make and to run, the fewer it has.
Member& Breeder::choose_parent() {
  std::vector<Member>& members = population_->members;
  for (int draw = 1;; ++draw) {
    Member& member = members[random_.early(members.size())];
    const std::uint64_t ticks = member.worth.cost / population_->shelf.demos;
    const std::uint64_t calls = member.worth.calls - (member.given ? member.given->calls : 0);
    if (draw == kMostParentDraws || random_.below(calls + ticks / kTicksInCall) < kFreeEffort)
      return member;
  }
}

std::optional<Child> Breeder::mutant() {
  Variation::Setting setting{false, variation_.keeps_shape(), strangers_, neighbours_};
  const Strain* parent = &identity_;
  Member* member = nullptr;
  const auto child_of = [&](std::optional<Program> program, bool may_interpret) {
    return program ? std::optional(
                         Child{std::move(*program), parent, member, nullptr, {}, may_interpret})
                   : std::nullopt;
  };
  const std::uint32_t roll = random_.below(100);
  if (roll < kFromStrangers && !strangers_.empty()) {
    parent = random_.among(strangers_);
    return child_of(variation_.transplant(parent->program, setting), false);
  }
  if (roll >= kFromStrangers + kFromNothing && !population_->members.empty()) {
    member = &choose_parent();
    ++member->worth.tries;
    parent = &member->strain;
    setting.has_given = member->given != nullptr;
    setting.has_shape = member->has_shape;
    if (is_tweak_due(*member)) return child_of(variation_.tweak(member->whole()), true);
  }
  std::optional<Child> child = child_of(variation_.mutate(parent->program, setting), false);
  if (child && child->calls > kMostCalls && child->calls > count_calls(parent->program.term))
    child.reset();
  return child;
}

bool Breeder::is_tweak_due(const Member& member) {
  if (!member.given || tweaks_left_ <= 0 || !random_.chance(30)) return false;
  if (!typer_.reads_only_facts({member.given->term, member.strain.program.language})) return false;
  if (random_.below(member.given->ticks) < kTweakTicks) return true;
  // The turn is lost, or another draw of this parent would take it.
  --tweaks_left_;
  return false;
}

/// Either it goes on from a parent's grids, or it starts from the input and inherits fragments.
void Breeder::add_litter(std::uint64_t evaluations, Deadline deadline) {
  Population& population = *population_;
  std::vector<Member>& members = population.members;
  if (members.empty() || evaluations == 0) return;
  const int turn = std::countr_zero(population.generations / kGenerationsForLitter);
  const int doublings = population.is_settled() ? 0 : std::min(turn, kMostDoublings);
  const std::size_t count = std::min(kLeastLitter << doublings, evaluations);
  Member& parent = members[random_.early(random_.early(members.size()) + 1)];
  parent.worth.tries += kTriesForLitter;
  const bool goes_on = goes_on_from(parent);
  const Program base = goes_on ? parent.whole() : Program();
  const Problem& task = scorer_.problem();
  const Problem problem{goes_on ? parent.grids : task.inputs, task.outputs};
  if (!problem.is_searchable() || !Values::can_hold(problem)) return;

  const std::vector<Fragment> fragments =
      draw_fragments(goes_on ? nullptr : &parent, 2 + doublings);
  const Random random(random_.below(1U << 31));
  Litter litter;
  engine_.context().devices.search(count, [&](engine::SearchKernels& kernels) {
    litter = vary_by_table(kernels, problem, fragments, count, base.term.key(), random, deadline);
    return litter.tried.size();
  });
  Tally work{0, litter.tried.size()};
  for (const std::uint64_t hash : litter.tried)
    work.programs += population.programs.note(hash) ? 1 : 0;
  scorer_.count(work);

  for (NearMiss& found : litter.best) {
    const Program program{found.term.on(base.term), base.language};
    const std::vector<Term> calls = calls_of(program.term);
    if (calls.size() > std::max<std::size_t>(kMostTableCalls, parent.worth.calls)) continue;
    const auto is_inherited = [&](const Fragment& fragment) {
      return fragment.is_parents && std::ranges::count(calls, fragment.term) != 0;
    };
    const bool descends = goes_on || std::ranges::any_of(fragments, is_inherited);
    brood_.push_back({program, descends ? &parent.strain : &identity_, descends ? &parent : nullptr,
                      nullptr, goes_on ? "step" : "layer", true});
    // A call can mean something else in the dialect, so there the interpreter runs the text.
    if (program.language == lang::Language::kArcDsl) brood_.back().grids = std::move(found.grids);
  }
}

bool Breeder::goes_on_from(const Member& parent) {
  const std::optional<float> fit = population_->bits_of_fit();
  if (parent.fits || (fit && static_cast<float>(parent.worth.weight + kLeastAddedBits) >= *fit))
    return false;
  // A new shape opens the way to every step, and a parent that cannot be taken apart has no other.
  const bool is_apt =
      parent.has_shape != variation_.keeps_shape() || !typer_.with_literals(parent.whole());
  return random_.chance(is_apt ? 60 : 25);
}

/// From the other tasks' programs and, with a parent, from it and from so many mates.
std::vector<Fragment> Breeder::draw_fragments(const Member* parent, std::size_t mates) {
  std::vector<Fragment> fragments;
  // At a great discount a child keeps most of its parent, and at none it can be shorter.
  const int discount = 1 << random_.below(population_->bits_of_fit() ? 2 : 4);
  const auto offer = [&](const Term& term, int extra_bits, bool is_parents) {
    const int bits = extra_bits + bits_of(term) / discount;
    if (bits <= kDearestFragment && fragments.size() < kMostFragments &&
        std::ranges::count(fragments, term, &Fragment::term) == 0) {
      fragments.push_back({term, bits, is_parents});
    }
  };
  if (parent != nullptr) {
    for (const Term& part : parts_of(*parent)) offer(part, 2, true);
    const std::vector<Member>& members = population_->members;
    for (std::size_t n = 0; n < mates; ++n) {
      for (const Term& part : parts_of(members[random_.early(members.size())]))
        offer(part, 3, false);
    }
  }
  for (std::size_t n = 0; n < 2 * mates && !fragments_.empty(); ++n) {
    if (const auto term = typer_.with_literals({random_.among(fragments_)})) offer(*term, 4, false);
  }
  return fragments;
}

/// The layers that it makes on its way. A patch is drawn on a clear one.
std::vector<Term> Breeder::parts_of(const Member& member) {
  const std::optional<Term> whole = typer_.with_literals(member.whole());
  if (!whole) return {};
  std::vector<Term> parts;
  for (const Term& call : calls_of(*whole)) {
    if (!call.reads(Term::kInput)) continue;
    const engine::Sort sort = typer_.sort(call, lang::Language::kArcDsl);
    if (sort == engine::Sort::kGrid || is_table_call(call) || call == *whole) {
      parts.push_back(call);
    } else if (sort == engine::Sort::kObject) {
      parts.push_back(term("paint(canvas(CLEAR, shape(I)), _0)", {call}));
    } else if (sort == engine::Sort::kIndices) {
      parts.push_back(term("fill(canvas(CLEAR, shape(I)), 1, _0)", {call}));
    }
  }
  return parts;
}

std::optional<Migrant> Breeder::emigrant() {
  const Shelf& shelf = population_->shelf;
  if (shelf.entries.empty()) return std::nullopt;
  const Entry& best = shelf.entries.front();
  const std::optional<Program> program = read_program(best.source);
  if (!program) return std::nullopt;
  const bool is_general = typer_.reads_only_facts(*program);
  return Migrant{population_->task, shelf.fits(best),
                 source_of(is_general ? variation_.generalised(*program) : *program),
                 program_id(best.source), best.ancestry};
}

}  // namespace arcbatt::search::evolution
