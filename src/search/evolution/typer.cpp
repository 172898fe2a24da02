#include "search/evolution/typer.hpp"

#include "lang/interpreter.hpp"
#include "lang/module.hpp"

namespace arcbatt::search::evolution {

constexpr lang::Limits kFactBudget{2'000'000, 8 << 20};

Typer::Typer(const Vocabulary& vocabulary)
    : vocabulary_(vocabulary),
      facts_(std::make_unique<lang::Interpreter>(vocabulary.module().graph(), kFactBudget)) {}
Typer::~Typer() = default;

void Typer::set_task(const arc::Task& task) {
  facts_->set_input(task.demos.at(0).input, task.demos);
  ++era_;
}

void Typer::trim() {
  if (linker_.trim()) ++era_;
}

const Typer::Meaning& Typer::learn(Operand atom) {
  meanings_.resize(vocabulary_.size());
  const Atom& known = vocabulary_[atom];
  Meaning meaning{known.value, 0, Sort::kOther, era_};
  if (known.kind == Atom::Kind::kGrid) {
    meaning.type = Linker::kGrid;
  } else if (known.kind == Atom::Kind::kConstant) {
    meaning.type = linker_.constant(known.value);
  } else if (known.kind == Atom::Kind::kFact) {
    const auto [value, failure] = facts_->run(vocabulary_.module().program(known.program));
    if (!failure && (value.is_integer() || value.kind() == lang::Kind::kPair)) {
      meaning.value = value;
      meaning.type = linker_.constant(value);
    }
  }
  meaning.sort = linker_.sort(meaning.type);
  return meanings_[~atom] = meaning;
}

bool Typer::check(const Genome& genome, Step& step) {
  std::array<Linker::Type, Linker::kMostParts> types{};
  for (std::size_t n = 0; n < step.count; ++n) types[n] = type(genome, step.operands[n]);
  step.call = linker_.call(genome.language, {types.data(), step.count});
  step.sort = linker_.sort(step.call.result);
  return step.call.result != 0;
}

void Typer::refresh(Genome& genome) {
  if (genome.era == era_) return;
  for (Step& step : genome.steps) check(genome, step);
  genome.era = era_;
}

std::optional<std::uint32_t> Typer::link(const Genome& genome, const Shortcuts& shortcuts,
                                         engine::Tapes& tapes) {
  const Linker::Call ending = linker_.ending(type(genome, genome.result));
  if (ending.result == 0) return std::nullopt;
  const auto steps = static_cast<Operand>(genome.steps.size());
  const bool takes_shortcut = is_step(shortcuts.step);
  is_needed_.assign(steps, takes_shortcut ? 0 : 1);
  slots_.resize(steps);
  if (takes_shortcut) {
    is_needed_[genome.result] = 1;
    for (Operand n = steps; n-- > 0;) {
      if (is_needed_[n] == 0 || n == shortcuts.step) continue;
      for (const Operand part : genome.steps[n].parts()) {
        if (is_step(part)) is_needed_[part] = 1;
      }
    }
  }

  for (Operand n = 0; n < steps; ++n) {
    if (is_needed_[n] != 0) linker_.prefetch(genome.steps[n].call);
  }
  const Linker::Slot input = linker_.begin();
  Linker::Slot given;
  const auto slot_of = [&](Operand operand) {
    if (is_step(operand)) return slots_[operand];
    if (operand != kGiven) return operand == kInput ? input : Linker::Slot();
    if (given.count == 0) given = linker_.board(shortcuts.given);
    return given;
  };
  std::array<Linker::Slot, Linker::kMostParts> parts;
  for (Operand n = 0; n < steps; ++n) {
    if (is_needed_[n] == 0) continue;
    const Step& step = genome.steps[n];
    if (n == shortcuts.step) {
      slots_[n] = linker_.board(shortcuts.step_board);
      continue;
    }
    for (std::size_t k = 0; k < step.count; ++k) parts[k] = slot_of(step.operands[k]);
    slots_[n] = linker_.add(step.call, {parts.data(), step.count});
  }
  parts[0] = slot_of(genome.result);
  linker_.add(ending, {parts.data(), 1});
  return linker_.finish(tapes);
}

}  // namespace arcbatt::search::evolution
