#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "arc/task.hpp"
#include "engine/lowering/linker.hpp"
#include "search/evolution/program.hpp"

namespace arcbatt::lang {
class Interpreter;
class Module;
}  // namespace arcbatt::lang

namespace arcbatt::search::evolution {

/// Types terms for one task at a time, by the rules that lower them, and makes tapes of them. `J`
/// is a grid, as `I` is.
class Typer {
 public:
  /// Grids that a tape can read instead of computing them, as distances for `Linker::board`.
  struct Shortcuts {
    int given = 0;            ///< Of `J`.
    std::uint64_t known = 0;  ///< The key of a term, if there is one.
    int known_board = 0;
  };

  Typer();
  ~Typer();
  Typer(const Typer&) = delete;
  Typer& operator=(const Typer&) = delete;

  void set_task(const arc::Task& task);
  /// Bounds the memory in use.
  void trim();

  /// The number or the pair that a constant or a fact is on this task, or else None. Any other fact
  /// has no type, so that no mutant can look a demo's output up.
  lang::Value value_of(const Term& leaf, lang::Language language);
  /// Whether all that it reads of `S` are numbers and pairs.
  bool reads_only_facts(const Program& program);
  /// With the values of its facts written in. Nothing for the dialect, or if one has no value.
  std::optional<Term> with_literals(const Program& program);

  engine::Sort sort(const Term& term, lang::Language language) {
    return linker_.sort(call_of(term, language).result);
  }
  /// Whether a tape can make its result, and that is a grid.
  bool is_linkable(const Program& program) { return ending_of(program).result != 0; }
  /// Appends its tape, if it has one, and returns its start.
  std::optional<std::uint32_t> link(const Program& program, const Shortcuts& shortcuts,
                                    engine::Tapes& tapes);

 private:
  using Linker = engine::Linker;

  /// A leaf has only a result.
  Linker::Call call_of(const Term& term, lang::Language language);
  Linker::Call work_out(const Term& term, lang::Language language);
  Linker::Call ending_of(const Program& program) {
    return linker_.ending(call_of(program.term, program.language).result);
  }
  lang::Value run_fact(const Term& fact, lang::Language language);
  Linker::Slot slot_of(const Term& term, lang::Language language, const Shortcuts& shortcuts);

  Linker linker_;
  /// Calls by a hash of the term, its language and the era. A new one pushes an old one out.
  std::vector<std::pair<std::uint64_t, Linker::Call>> recent_;
  std::uint64_t era_ = 1;  ///< It ends with the task, or when the linker forgets.

  struct Fact {
    std::optional<std::uint32_t> program;  ///< In `module_`, unless it has an error.
    lang::Value value{};
    std::uint64_t era = 0;
  };
  std::unique_ptr<lang::Module> module_;
  std::unique_ptr<lang::Interpreter> interpreter_;
  std::map<std::pair<std::uint64_t, lang::Language>, Fact> facts_;

  std::vector<std::pair<std::uint64_t, Linker::Slot>> slots_;  ///< Of the tape in hand, by key.
};

}  // namespace arcbatt::search::evolution
