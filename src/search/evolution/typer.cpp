#include "search/evolution/typer.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "base/hash.hpp"
#include "lang/interpreter.hpp"
#include "lang/module.hpp"
#include "lang/parser.hpp"

namespace arcbatt::search::evolution {
namespace {

constexpr lang::Limits kFactBudget{2'000'000, 8 << 20};
constexpr std::size_t kRecentCalls = 1 << 14;

}  // namespace

Typer::Typer()
    : recent_(kRecentCalls),
      module_(std::make_unique<lang::Module>()),
      interpreter_(std::make_unique<lang::Interpreter>(module_->graph(), kFactBudget)) {}
Typer::~Typer() = default;

void Typer::set_task(const arc::Task& task) {
  interpreter_->set_input(task.demos.at(0).input, task.demos);
  ++era_;
}

void Typer::trim() {
  if (linker_.trim()) ++era_;
}

lang::Value Typer::value_of(const Term& leaf, lang::Language language) {
  return is_fact(leaf) ? run_fact(leaf, language) : literal_value(leaf);
}

lang::Value Typer::run_fact(const Term& fact, lang::Language language) {
  const auto [place, is_new] = facts_.try_emplace({fact.key(), language});
  Fact& known = place->second;
  if (is_new) {
    const std::string source = source_of({fact, language});
    const lang::File file = lang::parse_file(source);
    try {
      if (!file.functions.empty() && file.functions[0].error.empty())
        known.program = module_->add(file.functions[0], lang::FileScope{});
    } catch (const lang::SourceError&) {
      return {};  // A library can hold anything.
    }
  }
  if (known.program && std::exchange(known.era, era_) != era_) {
    const auto [value, failure] = interpreter_->run(module_->program(*known.program));
    const bool is_allowed = !failure && (value.is_integer() || value.kind() == lang::Kind::kPair);
    known.value = is_allowed ? value : lang::Value();
  }
  return known.value;
}

bool Typer::reads_only_facts(const Program& program) {
  return std::ranges::none_of(facts_of(program.term), [&](const Term& fact) {
    return run_fact(fact, program.language).is_none();
  });
}

std::optional<Term> Typer::with_literals(const Program& program) {
  if (program.language != lang::Language::kArcDsl) return std::nullopt;
  Term term = program.term;
  for (const Term& fact : facts_of(program.term)) {
    const lang::Value value = run_fact(fact, program.language);
    if (value.kind() == lang::Kind::kPair) {
      term = replaced(term, fact, Term::tuple({value.i(), value.j()}));
    } else if (value.is_integer() && std::in_range<int>(value.number())) {
      term = replaced(term, fact, static_cast<int>(value.number()));
    } else {
      return std::nullopt;
    }
  }
  return term;
}

engine::Linker::Call Typer::call_of(const Term& term, lang::Language language) {
  if (term.form() == Term::Form::kVariable) return {0, Linker::kGrid};
  const std::uint64_t hash = mix(term.key(), 2 * era_ + static_cast<int>(language));
  auto& recent = recent_[hash >> 32 & (kRecentCalls - 1)];
  if (recent.first != hash) recent = {hash, work_out(term, language)};
  return recent.second;
}

engine::Linker::Call Typer::work_out(const Term& term, lang::Language language) {
  const lang::Value literal = value_of(term, language);
  if (!literal.is_none()) return {0, linker_.constant(literal)};
  if (term.form() == Term::Form::kConstant)
    return {0, is_fact(term) ? 0 : linker_.constant(term.value())};
  std::array<Linker::Type, Linker::kMostParts> types{};
  std::size_t count = 0;
  if (term.form() == Term::Form::kTuple)
    types[count++] = linker_.constant(lang::Value::primitive(id_of(lang::Op::kMakeTuple)));
  for (const Term& part : term.parts()) {
    if (count == types.size() || (types[count++] = call_of(part, language).result) == 0) return {};
  }
  return count < 2 ? Linker::Call() : linker_.call(language, {types.data(), count});
}

std::optional<std::uint32_t> Typer::link(const Program& program, const Shortcuts& shortcuts,
                                         engine::Tapes& tapes) {
  const Linker::Call ending = ending_of(program);
  if (ending.result == 0) return std::nullopt;
  slots_.assign(1, {Term().key(), linker_.begin()});
  const Linker::Slot result = slot_of(program.term, program.language, shortcuts);
  linker_.add(ending, {&result, 1});
  return linker_.finish(tapes);
}

engine::Linker::Slot Typer::slot_of(const Term& term, lang::Language language,
                                    const Shortcuts& shortcuts) {
  if (term.form() == Term::Form::kConstant) return {};
  for (const auto& [key, slot] : slots_) {
    if (key == term.key()) return slot;
  }
  Linker::Slot slot;
  if (term.form() == Term::Form::kVariable) {
    slot = linker_.board(shortcuts.given);
  } else if (term.key() == shortcuts.known && call_of(term, language).result == Linker::kGrid) {
    slot = linker_.board(shortcuts.known_board);
  } else if (const Linker::Call call = call_of(term, language); call.recipe != 0) {
    linker_.prefetch(call);
    std::array<Linker::Slot, Linker::kMostParts> parts;
    std::size_t count = term.form() == Term::Form::kTuple ? 1 : 0;
    for (const Term& part : term.parts()) parts[count++] = slot_of(part, language, shortcuts);
    slot = linker_.add(call, {parts.data(), count});
  }
  return slots_.emplace_back(term.key(), slot).second;
}

}  // namespace arcbatt::search::evolution
