#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "lang/machine.hpp"

namespace arcbatt::lang {

/// A function that an operation is about to call on each item of a container. For many items, its
/// closures are first laid out as a list of operations, so that no item has to walk them. The
/// results, failures and charges are those of `Machine::call`.
class UnaryFunction {
 public:
  UnaryFunction(Machine& machine, Value function, std::size_t items);

  Value operator()(Value item) {
    return slots_.empty() ? machine_.call(function_, item) : run(item);
  }

 private:
  using Slot = std::uint8_t;
  using Operands = std::vector<Slot>;

  struct Step {
    Op op;
    Slot result;
    std::uint8_t count;
    std::array<Slot, 5> operands;
  };

  std::optional<Slot> lay_out_call(Value function, const Operands& args);
  std::optional<Slot> lay_out_body(const Primitive& primitive, Operands known);
  std::optional<Slot> lay_out(Op op, const Operands& args);
  Slot add_slot(Value value);
  Value run(Value item);

  Machine& machine_;
  Value function_;
  std::vector<Value> slots_;  ///< The item comes first. Empty if the function is not laid out.
  std::vector<Step> steps_;
  Slot result_ = 0;
  std::uint64_t skipped_work_ = 0;  ///< Of the calls that an item no longer makes.
};

}  // namespace arcbatt::lang
