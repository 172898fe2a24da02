#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "arc/task.hpp"
#include "search/evolution/genome.hpp"

namespace arcbatt::lang {
class Interpreter;
}

namespace arcbatt::search::evolution {

/// Types genomes for one task at a time, and makes tapes of them. Types hold for an era, which
/// ends with the task, or when the linker forgets.
class Typer {
 public:
  /// An atom, on this task. A fact has a type only if it is a number or a pair of them, so that no
  /// mutant can look a demo's output up.
  struct Meaning {
    lang::Value value;
    Linker::Type type = 0;
    Sort sort = Sort::kOther;
    std::uint64_t era = 0;
  };

  /// Grids that a tape can read instead of computing them, as distances for `Linker::board`.
  struct Shortcuts {
    int given = 0;
    Operand step = kNothing;
    int step_board = 0;
  };

  explicit Typer(const Vocabulary& vocabulary);
  ~Typer();
  Typer(const Typer&) = delete;
  Typer& operator=(const Typer&) = delete;

  void set_task(const arc::Task& task);
  /// Bounds the memory in use, which may end the era.
  void trim();
  [[nodiscard]] std::uint64_t era() const { return era_; }

  const Meaning& meaning(Operand atom) {
    const std::size_t n = ~atom;
    return n < meanings_.size() && meanings_[n].era == era_ ? meanings_[n] : learn(atom);
  }
  Sort sort(const Genome& genome, Operand operand) {
    return is_step(operand) ? genome.steps[operand].sort : meaning(operand).sort;
  }
  Linker::Type type(const Genome& genome, Operand operand) {
    return is_step(operand) ? genome.steps[operand].call.result : meaning(operand).type;
  }

  /// Returns whether a tape can make this call.
  bool check(const Genome& genome, Step& step);
  /// Brings the types of the steps into this era.
  void refresh(Genome& genome);
  /// Whether a tape can make its result, and that is a grid.
  bool is_linkable(const Genome& genome) {
    return linker_.ending(type(genome, genome.result)).result != 0;
  }

  /// Appends the tape of a genome of this era, if it has one, and returns its start.
  std::optional<std::uint32_t> link(const Genome& genome, const Shortcuts& shortcuts,
                                    engine::Tapes& tapes);

 private:
  const Meaning& learn(Operand atom);

  const Vocabulary& vocabulary_;
  Linker linker_;
  std::unique_ptr<lang::Interpreter> facts_;
  std::vector<Meaning> meanings_;
  std::uint64_t era_ = 1;
  std::vector<std::uint8_t> is_needed_;
  std::vector<Linker::Slot> slots_;
};

}  // namespace arcbatt::search::evolution
