// Lowering the operations that choose and sort by a key.

#include "engine/lowering/lowerer.hpp"

namespace arcbatt::engine::lowering {

using lang::Reason;

Ref Lowerer::on_rankings(Op op, const Refs& args) {
  const Body by_function = [&](Ref value) { return call(args[1], {value}); };
  switch (op) {
    case Op::kMaximum:
    case Op::kMinimum: {
      const Ref all = bag(args[0]);
      const Ref position = terms.in(Shape::kInteger, best(all, op == Op::kMaximum));
      return item_or(terms.list(all->parts[0], all->reg, false), position, number(0));
    }
    case Op::kArgMax:
    case Op::kArgMin: return best_item(args[0], by_function, op == Op::kArgMax);
    case Op::kValMax:
    case Op::kValMin: return best_key(args[0], args[1], op == Op::kValMax);
    case Op::kOrder:
    case Op::kOrderDown: return sorted(args[0], by_function, op == Op::kOrderDown);
    case Op::kMostCommon:
    case Op::kLeastCommon: {
      refuse_unless(is_tuple(args[0]));
      const Ref all = list(args[0]);
      return best_item(
          as_set(all), [&](Ref value) { return count(all, value); }, op == Op::kMostCommon);
    }
    default: return nullptr;
  }
}

Ref Lowerer::keys_of(Ref items, const Body& key) {
  return map(items, [&](Ref value) {
    const Ref result = key(value);
    // The interpreter charges each comparison of keys that are not integers.
    if (!is_integer(result)) code.charge(1);
    charge_reading(result, 16);
    return result;
  });
}

Register Lowerer::best(Ref keys, bool largest, bool fails_on_tie) {
  return code.value(line(Opcode::kBest, keys->reg)
                        .as(fails_on_tie)
                        .failing(doubt(fails_on_tie))
                        .with(tape::kOpposite, largest)
                        .constants(static_cast<std::int32_t>(types.key_ordering(keys->parts[0]))));
}

Ref Lowerer::best_item(Ref container, const Body& key, bool largest) {
  const Ref all = list(container);
  const Ref keys = keys_of(all, key);
  // Among a few small integers a tie does no harm.
  const bool has_integers = is_integer(all->parts[0]);
  const Register position = best(keys, largest, watches_order_of(all) && !has_integers);
  if (watches_order_of(all) && has_integers) {
    const Register winner = code.value(line(Opcode::kItemOr, keys->reg, position, position));
    const auto order = static_cast<std::int32_t>(types.key_ordering(keys->parts[0]));
    guard_order(all,
                is_below(code.value(line(Opcode::kCount, keys->reg, winner).constants(order)), 2));
  }
  return item(all, terms.in(Shape::kInteger, position), failure(Reason::kEmpty));
}

Ref Lowerer::best_key(Ref container, Ref function, bool largest) {
  const Ref keys = keys_of(list(container), [&](Ref value) { return call(function, {value}); });
  const Ref position = terms.in(Shape::kInteger, best(keys, largest));
  // Without items the result is the key of 0, which for most functions is a failure.
  start_folding();
  const std::optional<lang::Value> known = value_of(function);
  if (!known) return item(keys, position, {});
  const lang::Value key = constants_.call(*known, lang::Value::integer(0));
  const lang::Failure failed = constants_.failure();
  charge_folding();
  if (!failed && key.is_integer() && lang::fits<std::int16_t>(key.number())) {
    return item_or(keys, position, terms.constant(key));
  }
  lang::Failure meaning = failure(lang::is_limit(failed.reason) ? Reason::kNone : failed.reason);
  if (failed.primitive != lang::kNoPrimitive) meaning.primitive = failed.primitive;
  return item(keys, position, meaning);
}

Ref Lowerer::sorted(Ref container, const Body& key, bool falling) {
  const Ref all = list(container);
  const Ref keys = keys_of(all, key);
  const auto order = static_cast<std::int32_t>(types.key_ordering(keys->parts[0]));
  const bool has_integers = is_integer(all->parts[0]);
  if (watches_order_of(all) && has_integers) {
    const Register distinct = code.value(line(Opcode::kSortUnique, keys->reg).constants(order));
    guard_order(
        all, code.value(line(Opcode::kSame, unary(tape::Function::kLength, distinct), size(keys))));
  }
  const bool fails_on_tie = watches_order_of(all) && !has_integers;
  const Line made = line(Opcode::kSortBy, all->reg, keys->reg)
                        .as(fails_on_tie)
                        .failing(doubt(fails_on_tie))
                        .with(tape::kOpposite, falling)
                        .constants(order);
  return terms.list(all->parts[0], code.value(made), false);
}

}  // namespace arcbatt::engine::lowering
