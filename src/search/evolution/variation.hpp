#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "search/evolution/grammar.hpp"
#include "search/evolution/typer.hpp"
#include "search/library/entry.hpp"

namespace arcbatt::search::evolution {

enum class Change : std::uint8_t {
  kConstant,
  kFact,
  kSwap,
  kRewire,
  kInsert,
  kDelete,
  kCross,
  kRecolour,
};

std::string_view change_name(Change change);

/// A program that others can descend from.
struct Strain {
  Genome genome;
  std::uint64_t id = 0;  ///< See `program_id`.
  Ancestry ancestry;
  /// Steps that do not count against it, as they made up a solver for some task.
  std::uint32_t allowance = 0;
};

/// Makes mutants. Each step is typed as it is made, so a mutant always has a tape.
class Variation {
 public:
  /// What a parent is like, and what it can be crossed with.
  struct Setting {
    bool has_given = false;
    bool has_shape = false;  ///< Its grids have the outputs' shapes.
    std::span<Strain* const> strangers;
    std::span<Strain* const> neighbours;
  };

  Variation(Vocabulary& vocabulary, Typer& typer, Random& random);

  void set_task(const arc::Task& task);
  [[nodiscard]] bool keeps_shape() const { return keeps_shape_; }

  // These return whether they made a mutant.
  /// One change, or a few. `parent` is of this era.
  bool mutate(const Genome& parent, const Setting& setting, Genome& child);
  /// Another task's program in this task's colours, and perhaps changed further.
  bool transplant(const Genome& stranger, const Setting& setting, Genome& child);
  /// For a program without a tape: another constant of the same kind, one step fewer, or one more
  /// from the table of operations.
  bool tweak(Genome& genome);

  /// Of the last mutant.
  [[nodiscard]] Change change() const { return change_; }
  [[nodiscard]] const Strain* mate() const { return mate_; }

  /// Puts facts in the place of the colours and sizes that equal them on this task.
  void generalise(Genome& genome);

 private:
  struct Site {
    Operand step = kNothing;
    std::size_t position = 0;
    Operand operand = kNothing;
  };
  struct Binding {
    Operand atom;
    Operand value;
  };

  void begin(const Setting& setting, Genome& child);
  bool apply_changes(int count);
  bool apply(Change change);
  bool change_constant(bool to_fact);
  bool swap_primitive();
  bool rewire();
  bool insert_step();
  void insert_operation(Genome& genome, Operand after);
  bool delete_step();
  bool cross();

  template <class Wanted>
  Site find_site(Wanted wanted);
  Hole hole_at(const Site& site);
  Sort sort(Operand operand) { return typer_.sort(*work_, operand); }

  /// `is_typed` if its parts have the types that its call was made for.
  Operand add(Step& step, bool is_typed = false);
  bool substitute(Operand from, Operand to);
  bool set_part(const Site& site, Operand value);
  Operand copy(const Genome& from, Operand root, std::span<const Binding> bindings, bool recolours);

  Operand grow(Hole hole, int depth);
  Operand say(const Production& production, int depth, Hole wrapped = Hole::kUnknown,
              Operand value = kNothing);
  Operand literal(Hole hole, lang::Value old);
  Operand some_grid();
  Operand existing(unsigned sorts);
  Operand graft(unsigned sorts);
  Strain* choose_mate();
  Operand number(std::int64_t value);

  Vocabulary& vocabulary_;
  Typer& typer_;
  Random& random_;
  Grammar grammar_;
  std::vector<Operand> numbers_;
  std::array<Operand, 2> truths_;

  // Of the task. A colour is listed as often as it should be drawn.
  std::vector<int> inks_;
  std::vector<int> hues_;
  bool keeps_shape_ = false;

  // Of the mutant in hand. Steps are only added until it is pruned, so none can come to read
  // itself.
  Genome* work_ = nullptr;
  Setting setting_;
  Operand settled_ = 0;  ///< The steps that it had before this change.
  Operand reach_ = 0;    ///< New steps read only the old steps before this one.
  Operand focus_ = kInput;
  Change change_ = Change::kConstant;
  const Strain* mate_ = nullptr;
  std::vector<Operand> places_;
};

}  // namespace arcbatt::search::evolution
