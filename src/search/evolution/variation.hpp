#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "base/random.hpp"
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
  Program program;
  std::uint64_t id = 0;  ///< See `program_id`.
  Ancestry ancestry;
  /// Bits that do not count against it, as they made up a solver for some task.
  std::uint32_t allowance = 0;
};

/// Makes mutants by changing one call of a program, or a few.
class Variation {
 public:
  /// What a parent is like, and what it can be crossed with.
  struct Setting {
    bool has_given = false;  ///< It may read `J`.
    bool has_shape = false;  ///< Its grids have the outputs' shapes.
    std::span<const Strain* const> strangers;
    std::span<const Strain* const> neighbours;
  };

  Variation(Typer& typer, Random& random) : typer_(typer), random_(random) {}

  void set_task(const arc::Task& task);
  [[nodiscard]] bool keeps_shape() const { return keeps_shape_; }

  /// One change, or a few. The mutant has a tape.
  std::optional<Program> mutate(const Program& parent, const Setting& setting);
  /// Another task's program in this task's colours, and perhaps changed further. It has a tape.
  std::optional<Program> transplant(const Program& stranger, const Setting& setting);
  /// For a program without a tape: another constant of the same kind, one call fewer, or a step of
  /// the table of operations at any place.
  std::optional<Program> tweak(const Program& parent);

  /// Of the last mutant.
  [[nodiscard]] Change change() const { return change_; }
  [[nodiscard]] const Strain* mate() const { return mate_; }

  /// With facts in the place of the colours and sizes that equal them on this task.
  Program generalised(const Program& program);

 private:
  using Maybe = std::optional<Term>;
  /// A part of a call.
  struct Site {
    Term call;
    std::size_t position = 0;

    [[nodiscard]] const Term& part() const { return call.parts()[position]; }
  };

  void begin(const Program& parent, const Setting& setting);
  std::optional<Program> apply_changes(int count);
  bool apply(Change change);
  bool change_constant(bool to_fact);
  bool swap_primitive();
  bool rewire();
  bool insert_call();
  bool delete_call();
  bool cross();

  template <class Wanted>
  std::optional<Site> find_site(Wanted wanted);
  Hole hole_at(const Site& site);
  engine::Sort sort(const Term& term) { return typer_.sort(term, work_.language); }
  /// One of `calls` that has one of the sorts.
  Maybe draw_call(std::span<const Term> calls, unsigned sorts);

  bool substitute(const Term& from, const Maybe& to);
  bool set_part(const Site& site, const Maybe& value);
  Term recoloured(const Term& term);
  /// A part of a mate, which reads `input`.
  [[nodiscard]] Term moved(const Term& term, const Term& input) const;

  Maybe grow(Hole hole, int depth);
  Maybe say(const Production& production, int depth, Hole wrapped = Hole::kUnknown,
            Maybe value = {});
  Term literal(Hole hole, lang::Value old);
  Term some_grid();
  Maybe existing(unsigned sorts) { return draw_call(std::span(calls_).first(reach_), sorts); }
  Maybe graft(unsigned sorts);
  const Strain* choose_mate();

  Typer& typer_;
  Random& random_;
  Grammar grammar_;

  // Of the task. A colour is listed as often as it should be drawn.
  std::vector<int> inks_;
  std::vector<int> hues_;
  bool keeps_shape_ = false;

  // Of the mutant in hand.
  Program work_;
  Setting setting_;
  std::vector<Term> calls_;  ///< Those that it had before this change.
  std::size_t reach_ = 0;    ///< New calls read only so many of those.
  Term focus_;
  Change change_ = Change::kConstant;
  const Strain* mate_ = nullptr;
};

}  // namespace arcbatt::search::evolution
