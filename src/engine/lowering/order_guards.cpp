// Stopping where Python's order of a set could give another result.

#include <utility>

#include "engine/lowering/lowerer.hpp"

namespace arcbatt::engine::lowering {
namespace {

bool begins_with_function(Types& types, Ref term) {
  if (term->shape == Shape::kList) return begins_with_function(types, term->parts[0]);
  if (!is_fixed(term) || is_empty(term)) return is_function(term);
  return begins_with_function(types, types.item_types(term).front());
}

}  // namespace

bool Lowerer::watches_order_of(Ref container) {
  return blame_.watches_order && is_set(container) && !is_empty(container) &&
         !begins_with_function(types, container);
}

Register Lowerer::is_below(Register number, int bound) {
  return code.value(line(Opcode::kLess, number, code.constant(bound)));
}

void Lowerer::guard_order(Ref container, Register harmless) {
  if (!watches_order_of(container)) return;
  const auto choice = [&](Register condition, Register a, Register b) {
    return code.value(line(Opcode::kSelect, condition, a, b));
  };
  const Register count = size(container);
  Register is_safe = harmless != 0 ? harmless : is_below(count, 2);
  if (!is_patch(container) && is_integer(list(container)->parts[0])) {
    const Register zero = code.constant(0);
    const auto end = [&](int position) {
      return code.value(line(Opcode::kItemOr, list(container)->reg, code.constant(position), zero));
    };
    const Register is_small = is_below(end(-1), 8);
    const Register fits = choice(is_below(count, 5), is_small, is_below(end(-1), 16));
    is_safe = choice(is_safe, is_safe, choice(is_below(end(0), 0), zero, fits));
  }
  require(is_safe, doubt());
}

void Lowerer::guard_background(Ref whole) {
  if (!blame_.watches_order) return;
  code.value(line(Opcode::kCommonColor, grid(whole)).as(2).with(tape::kOnGrid));
}

// Any order gives the same only if just one item meets the condition, and none fails on it.
Ref Lowerer::guarded_extract(Ref container, const Body& condition) {
  const bool outer = std::exchange(failures_leave_, true);
  const Ref met = filter(container, condition);
  failures_leave_ = outer;
  guard_order(container, is_below(size(met), 2));
  return item(met, number(0), failure(lang::Reason::kNoMatch));
}

}  // namespace arcbatt::engine::lowering
