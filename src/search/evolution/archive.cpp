#include "search/evolution/archive.hpp"

#include <algorithm>
#include <utility>

#include "kernels/tape/format.hpp"

namespace arcbatt::search::evolution {
namespace {

/// Calls `change` with each genome of the population, and whether it is a given's.
template <class Change>
void change_genomes(Population& population, Change change) {
  for (Member& member : population.members) {
    change(member.strain.genome, false);
    if (!member.given) continue;
    InterpretedParent given = *member.given;
    change(given.genome, true);
    member.given = std::make_shared<const InterpretedParent>(std::move(given));
  }
}

bool are_grids(const std::vector<arc::Grid>& grids, std::size_t count) {
  return grids.size() == count && std::ranges::all_of(grids, [](const arc::Grid& grid) {
           return grid.height > 0 && grid.width > 0 &&
                  std::int64_t{grid.height} * grid.width == std::ssize(grid.cells);
         });
}

bool is_sound(const Member& member, const arc::Task& task) {
  const std::size_t grids = task.demos.size() + task.test_inputs.size();
  const auto is_mark = [](int mark) { return mark >= 0 && mark <= kernels::tape::kFullGrade; };
  const auto is_full = [](int mark) { return mark == kernels::tape::kFullGrade; };
  constexpr std::uint32_t kMostWeight = 1 << 20;
  return member.outcomes.size() == task.demos.size() && are_grids(member.grids, grids) &&
         std::ranges::all_of(member.outcomes, is_mark, &Member::Outcome::mark) &&
         (member.fits || !std::ranges::all_of(member.outcomes, is_full, &Member::Outcome::mark)) &&
         is_mark(member.worth.mark) && member.worth.weight < kMostWeight &&
         (member.given ? are_grids(member.given->grids, grids)
                       : !member.strain.genome.uses(kGiven));
}

}  // namespace

Archived Archiver::archive(const Population& population) {
  Archived archived{population, {}};
  std::map<Operand, Operand> places;
  const auto replace = [&](Operand& operand) {
    if (operand >= kGiven) return;
    const auto [place, is_new] = places.emplace(operand, kGiven - 1 - std::ssize(places));
    if (is_new) archived.atoms.push_back(spelling_of(operand));
    operand = place->second;
  };
  change_genomes(archived.population, [&](Genome& genome, bool /*is_given*/) {
    for (Step& step : genome.steps) std::ranges::for_each(step.parts(), replace);
    replace(genome.result);
  });
  return archived;
}

std::optional<Population> Archiver::revive(Archived archived, const arc::Task& task) {
  std::vector<Operand> atoms{kInput, kGiven};
  for (const AtomText& spelling : archived.atoms) atoms.push_back(read(spelling));
  Population& population = archived.population;
  const Population fresh;
  const auto is_like = [&](const RecentHashes Population::*recall) {
    return (population.*recall).slots().size() == (fresh.*recall).slots().size();
  };
  bool is_whole = is_like(&Population::programs) && is_like(&Population::probes) &&
                  is_like(&Population::behaviours) &&
                  population.members.size() <= Population::kCapacity;
  typer_.set_task(task);
  change_genomes(population, [&](Genome& genome, bool is_given) {
    is_whole =
        is_whole && revive(genome, atoms) && (is_given ? !genome.uses(kGiven) : has_tape(genome));
  });
  for (const Member& member : population.members) is_whole = is_whole && is_sound(member, task);
  return is_whole ? std::optional(std::move(population)) : std::nullopt;
}

Operand Archiver::read(const AtomText& spelling) {
  if (spelling.text.starts_with('_')) return vocabulary_.builtin(spelling.text);
  const std::string heading = spelling.is_dialect ? "def solve(S, I, C):" : "def solve(S, I):";
  const std::optional<Genome> genome =
      vocabulary_.read(heading + "\n    return " + spelling.text + "\n");
  return genome && !is_step(genome->result) ? genome->result : kNothing;
}

const AtomText& Archiver::spelling_of(Operand atom) {
  const auto [place, is_new] = spellings_.try_emplace(atom);
  AtomText& spelling = place->second;
  if (is_new) {
    spelling.text = vocabulary_[atom].text;
    spelling.is_dialect = read(spelling) != atom && read({spelling.text, true}) == atom;
  }
  return spelling;
}

bool Archiver::revive(Genome& genome, const std::vector<Operand>& atoms) const {
  const auto replace = [&](Operand& operand, std::ptrdiff_t steps_before) {
    if (is_step(operand)) return operand < steps_before;
    operand = ~operand < std::ssize(atoms) ? atoms[~operand] : kNothing;
    return operand != kNothing;
  };
  for (std::ptrdiff_t n = 0; n < std::ssize(genome.steps); ++n) {
    Step& step = genome.steps[n];
    if (step.count < 2 || step.count > step.operands.size()) return false;
    for (Operand& part : step.parts()) {
      if (!replace(part, n)) return false;
    }
    step = {step.operands, step.count, Sort::kOther, {}, vocabulary_.hash(genome, step)};
  }
  genome.era = 0;
  const bool is_known =
      genome.language == lang::Language::kArcDsl || genome.language == lang::Language::kDialect;
  return is_known && replace(genome.result, std::ssize(genome.steps));
}

bool Archiver::has_tape(Genome& genome) {
  typer_.refresh(genome);
  return typer_.is_linkable(genome);
}

}  // namespace arcbatt::search::evolution
