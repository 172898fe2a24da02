#pragma once

#include <optional>

#include "engine/lowering/builder.hpp"
#include "engine/lowering/tape.hpp"
#include "lang/graph.hpp"
#include "lang/machine.hpp"

namespace arcbatt::engine::lowering {

/// Evaluates a program on terms instead of values. Closures and constants are gone by the end,
/// and what is left has been written down as code, in the order that the interpreter runs it.
class Lowerer : private Builder {
 public:
  /// Folded values are made in the arena of `constants`.
  Lowerer(lang::Language language, Tapes& tapes, lang::Machine& constants, Folding folding);

  /// Throws `Refusal`.
  Lowered run(const lang::Graph& graph, const lang::Program& program);

  // For lowering one call on its own.
  Builder& builder() { return *this; }
  Ref call(Ref function, const Refs& args);

 private:
  using Op = lang::Op;

  // lowerer.cpp: calls and folding.
  Ref node(const lang::Node& node, Refs args);
  Ref call_primitive(lang::PrimitiveId id, Refs args);
  Ref call_power(Ref function, Ref times, Ref argument);
  Ref operation(Op op, const Refs& args);
  Ref fold(Op op, const Refs& args);
  /// The interpreter's value for a term that has no registers.
  std::optional<lang::Value> value_of(Ref term);
  void start_folding();
  void charge_folding();

  // charges.cpp
  void charge_arguments(Op op, const Refs& args);
  void charge_result(Op op, const Refs& args, Ref result);
  void charge_reading(Ref term, std::uint64_t times = 1);
  void charge_list(Ref list, std::uint64_t times);

  // The rule for each core operation. A group gives null for one that is not its own.
  Ref on_basics(Op op, const Refs& args);
  Ref on_functions(Op op, const Refs& args);
  Ref on_containers(Op op, const Refs& args);
  Ref on_rankings(Op op, const Refs& args);
  Ref on_measures(Op op, const Refs& args);
  Ref on_patches(Op op, const Refs& args);
  Ref on_extractions(Op op, const Refs& args);
  Ref on_grids(Op op, const Refs& args);

  // basic_rules.cpp
  Ref arithmetic(Op op, Ref a, Ref b);
  Ref choose(Ref selector, Ref options, Ref otherwise);
  Ref equality(Ref a, Ref b);
  Ref negation(Ref term);
  int arity(Ref function);

  // container_rules.cpp
  Ref item(Ref container, Ref rank, lang::Failure otherwise);
  Ref item_or(Ref container, Ref rank, Ref otherwise);
  Ref count(Ref container, Ref value);
  Ref contains(Ref container, Ref value);
  Ref combine(Ref a, Ref b);
  Ref intersect(Ref a, Ref b, bool opposite);
  Ref merge(Ref containers);
  Ref filter(Ref container, const Body& condition);
  Ref apply(Ref container, const Body& body);
  Ref as_set(Ref container);
  Ref zip(Ref a, Ref b);
  Ref product(Ref a, Ref b);

  // ranking_rules.cpp
  Ref keys_of(Ref items, const Body& key);
  Register best(Ref keys, bool largest, bool fails_on_tie = false);
  Ref best_item(Ref container, const Body& key, bool largest);
  Ref best_key(Ref container, Ref function, bool largest);
  Ref sorted(Ref container, const Body& key, bool falling);

  // order_guards.cpp: in a step that watches for it, stop where the order of a set could show. A
  // guard fails only where the interpreter would, as lang/set_order.hpp says, or leaves the board.
  [[nodiscard]] bool watches_order_of(Ref container);
  /// Fails if the container's order is not sure to be Python's, unless `harmless` is not 0.
  void guard_order(Ref container, Register harmless = 0);
  void guard_background(Ref whole);
  Ref guarded_extract(Ref container, const Body& condition);
  Register is_below(Register number, int bound);
  /// What a guard fails with, if it is `wanted`.
  [[nodiscard]] lang::Failure doubt(bool wanted = true) const {
    return wanted ? failure(lang::Reason::kSetOrder) : lang::Failure{};
  }

  // board_rules.cpp
  Ref shape_of(Ref piece);
  Ref landmark(Ref cells, tape::Spot spot, lang::Failure if_empty);
  /// For operations that read a tuple of cells differently from the set of them.
  Ref set_patch(Ref term, bool dialect_takes_tuples);
  /// For operations that hand back an empty tuple as it is.
  Ref full_patch(Ref term);
  Line on_element(Opcode opcode, Ref element, Register b = 0);
  Ref distance(Ref a, Ref b, bool gravitate);
  Ref turn(Op op, Ref piece);
  Ref crop(Ref whole, Ref start, Ref dims);

  [[nodiscard]] lang::Failure failure(lang::Reason reason) const {
    return failures_leave_ ? lang::Failure{} : lang::Failure{reason, blame_.primitive, blame_.line};
  }
  /// Where the dialect answers an empty container with a value of another type.
  [[nodiscard]] lang::Failure unless_dialect(lang::Reason reason) const {
    return in_dialect() ? lang::Failure{} : failure(reason);
  }
  [[nodiscard]] bool in_dialect() const { return language_ == lang::Language::kDialect; }

  lang::Language language_;
  Tapes& tapes_;
  Folding folding_;
  lang::Machine& constants_;
  lang::Step blame_;
  Register input_ = 0;
  std::uint8_t object_modes_ = 0;
  int call_depth_ = 0;
  bool failures_leave_ = false;  ///< Python might never come to the item that fails.
};

}  // namespace arcbatt::engine::lowering
