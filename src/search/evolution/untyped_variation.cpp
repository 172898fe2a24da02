// The changes that need no types, and so also suit programs that have no tape.

#include <algorithm>

#include "lang/primitives.hpp"
#include "search/enumeration/steps.hpp"
#include "search/evolution/variation.hpp"

namespace arcbatt::search::evolution {

void Variation::insert_operation(Genome& genome, Operand after) {
  const BoardStep* chosen = nullptr;
  // A step is about half as likely for each further two bits.
  while (chosen == nullptr || chosen->second != SecondOperand::kNone ||
         random_.below(1U << chosen->bits / 2) > 3) {
    chosen = &random_.among(board_steps());
  }
  const Genome production = vocabulary_.read_production(chosen->term.text());
  const auto added = static_cast<Operand>(production.steps.size());
  for (Step& later : genome.steps) {
    for (Operand& part : later.parts()) part += part >= after ? added : 0;
  }
  genome.result += genome.result >= after ? added : 0;
  const auto first = genome.steps.insert(genome.steps.begin() + after + 1, production.steps.begin(),
                                         production.steps.end());
  for (Step& step : std::span(first, added)) {
    for (Operand& part : step.parts())
      part = is_step(part) ? after + 1 + part : part == kInput ? after : part;
  }
}

bool Variation::tweak(Genome& genome) {
  if (genome.steps.empty()) return false;
  const auto n = static_cast<Operand>(random_.below(genome.steps.size()));
  Step& step = genome.steps[n];
  Operand& part = step.operands[1 + random_.below(step.count - 1)];
  const Operand old = part;
  mate_ = nullptr;
  const lang::Primitive& callee =
      lang::primitives()[is_step(step.operands[0]) ? 0 : vocabulary_[step.operands[0]].primitive()];
  const ops::Operation* const operation = ops::find_operation(callee.name);
  const std::size_t position = &part - &step.operands[1];
  if (operation != nullptr && random_.chance(30)) {
    change_ = Change::kInsert;
    insert_operation(genome, n);
  } else if (operation != nullptr && position < operation->parameters.size() &&
             operation->parameters[position].choices > 0) {
    change_ = Change::kConstant;
    part = vocabulary_.constant(
        lang::Value::integer(random_.below(operation->parameters[position].choices)));
  } else if (is_step(old) || old == kInput) {
    // An argument stands in for its step where their annotations are the same.
    if (position >= callee.parameters.size() ||
        callee.parameters[position].annotation != callee.result_type) {
      return false;
    }
    change_ = Change::kDelete;
    for (Step& later : genome.steps) std::ranges::replace(later.parts(), n, old);
    if (genome.result == n) genome.result = old;
  } else {
    const lang::Value value = vocabulary_[old].value;
    if (!value.is_integer() && value.kind() != lang::Kind::kPair) return false;
    change_ = Change::kConstant;
    part = literal(grammar_.role(step, &part - step.operands.data()), value);
  }
  genome.prune();
  // Hashes are made anew, and steps that have become equal are merged.
  genome = vocabulary_.joined({genome.language, {}}, genome);
  return true;
}

void Variation::generalise(Genome& genome) {
  if (genome.language != lang::Language::kArcDsl) return;
  for (Step& step : genome.steps) {
    for (std::size_t position = 1; position < step.count; ++position) {
      Operand& part = step.operands[position];
      const Hole role = grammar_.role(step, position);
      if (is_step(part) || (role != Hole::kInk && role != Hole::kHue && role != Hole::kSize)) {
        continue;
      }
      const lang::Value value = vocabulary_[part].value;
      for (const Production* const production :
           grammar_[role == Hole::kSize ? Hole::kSizeFact : Hole::kColourFact].all) {
        const lang::Value fact = typer_.meaning(production->genome.result).value;
        if (fact.is_none() || fact.kind() != value.kind() || fact.number() != value.number()) {
          continue;
        }
        part = production->genome.result;
        break;
      }
    }
  }
  genome = vocabulary_.joined({genome.language, {}}, genome);
}

}  // namespace arcbatt::search::evolution
