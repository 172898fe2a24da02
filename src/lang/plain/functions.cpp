// Making closures, and running functions over containers.

#include "lang/builders.hpp"
#include "lang/primitives.hpp"
#include "lang/set_order.hpp"
#include "lang/unary_function.hpp"

namespace arcbatt::lang::plain {
namespace {

Value bind(Machine& machine, Closure side, Arguments args) {
  if (!machine.require(args[0].is_function(), Reason::kNotFunction)) return {};
  return make_closure(machine, side, bound_arity(arity_of(args[0])), args);
}

}  // namespace

Value Compose(Machine& machine, Arguments args) {
  return make_closure(machine, Closure::kCompose, 1, args);
}

Value Fork(Machine& machine, Arguments args) {
  return make_closure(machine, Closure::kFork, 1, args);
}

Value LeftBind(Machine& machine, Arguments args) {
  return bind(machine, Closure::kLeftBound, args);
}

Value RightBind(Machine& machine, Arguments args) {
  return bind(machine, Closure::kRightBound, args);
}

Value Power(Machine& machine, Arguments args) {
  const std::int64_t times = machine.integer(args[1]);
  if (!machine.require(times >= 1, Reason::kBadPower)) return {};
  return times == 1 ? args[0] : make_closure(machine, Closure::kPower, 1, args);
}

Value Apply(Machine& machine, Arguments args) {
  ItemBuilder results(machine);
  UnaryFunction function(machine, args[0], args[1].size());
  std::uint64_t weight = 0;
  for (const Value item : machine.container(args[1])) {
    const Value result = function(item);
    if (!results.add(result)) return {};
    weight += result.weight();
  }
  // Sorting reads every result, even those that turn out to be repeats.
  return machine.charge(weight) ? results.like(args[1]) : Value();
}

Value Filter(Machine& machine, Arguments args) {
  ItemBuilder kept(machine);
  UnaryFunction condition(machine, args[1], args[0].size());
  for (const Value item : machine.container(args[0])) {
    if (condition(item).is_true()) kept.add(item);
    if (machine.failed()) return {};
  }
  return kept.part_of(args[0]);
}

Value Extract(Machine& machine, Arguments args) {
  if (machine.watches_order && has_unknown_order(args[0])) {
    // Any order gives the same only if just one item meets the condition, and none fails on it.
    const Value met = Filter(machine, args);
    const bool has_raised = machine.failed() && !is_limit(machine.failure().reason);
    if (has_raised) machine.take_back(machine.spent());
    if (has_raised || met.size() > 1) return machine.fail(Reason::kSetOrder);
    return met.size() == 1 ? met[0] : machine.fail(Reason::kNoMatch);
  }
  for (const Value item : machine.container(args[0])) {
    if (machine.call(args[1], item).is_true() || machine.failed()) return item;
  }
  return machine.in_dialect() ? Value::empty_set() : machine.fail(Reason::kNoMatch);
}

}  // namespace arcbatt::lang::plain
