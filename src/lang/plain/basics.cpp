// Literals, choices and arithmetic.

#include "lang/builders.hpp"
#include "lang/order.hpp"
#include "lang/plain/patch_view.hpp"

namespace arcbatt::lang::plain {
namespace {

/// Python's `+`, `-`, `*` or `//` where an operand is no integer. Only an operation on the rows
/// of a grid, or on a pair of sets, gets here.
Value on_containers(Machine& machine, Op op, Value a, Value b) {
  if (op == Op::kAdd && a.is_tuple() && b.is_tuple()) {
    return machine.run(Op::kCombine, std::array{a, b});
  }
  if (op == Op::kSubtract && a.is_set() && b.is_set()) {
    return machine.run(Op::kDifference, std::array{a, b});
  }
  if (op == Op::kMultiply && (a.is_tuple() ? b.is_integer() : b.is_tuple() && a.is_integer())) {
    const Value copies =
        machine.run(Op::kRepeat, a.is_tuple() ? std::array{a, b} : std::array{b, a});
    return machine.run(Op::kMerge, {&copies, 1});
  }
  return machine.fail(Reason::kNotInteger);
}

template <Op kOp>
Value on_scalars(Machine& machine, Value a, Value b) {
  if (!a.is_integer() || !b.is_integer()) return on_containers(machine, kOp, a, b);
  const Wide x = a.number();
  const Wide y = b.number();
  if (kOp == Op::kAdd) return Value::integer(narrow(machine, x + y));
  if (kOp == Op::kSubtract) return Value::integer(narrow(machine, x - y));
  if (kOp == Op::kMultiply) return Value::integer(narrow(machine, x * y));
  if (y == 0) return machine.fail(Reason::kZeroDivision);
  return Value::integer(narrow(machine, floor_divide(x, y)));
}

bool has_components(Machine& machine, Value value) {
  return machine.require(value.is_tuple() && value.size() >= 2, Reason::kNotPair);
}

bool is_small_number_or_pair(Value value) {
  return value.kind() == Kind::kPair || (value.is_integer() && fits<std::int32_t>(value.number()));
}

/// Sums and products of 32 bits cannot overflow, so they need no checks.
template <Op kOp>
Value on_small_pairs(Machine& machine, Value a, Value b) {
  const auto combine = [](std::int64_t x, std::int64_t y) {
    return kOp == Op::kAdd ? x + y : kOp == Op::kSubtract ? x - y : x * y;
  };
  const auto row = [](Value value) { return value.is_integer() ? value.number() : value.i(); };
  const auto column = [](Value value) { return value.is_integer() ? value.number() : value.j(); };
  return pair_of(machine, combine(row(a), row(b)), combine(column(a), column(b)));
}

template <Op kOp>
Value arithmetic(Machine& machine, Value a, Value b) {
  if (a.is_integer() && b.is_integer()) return on_scalars<kOp>(machine, a, b);
  if (kOp != Op::kDivide && is_small_number_or_pair(a) && is_small_number_or_pair(b)) {
    return on_small_pairs<kOp>(machine, a, b);
  }
  const bool split_a = !a.is_integer() || !b.is_tuple();
  const bool split_b = b.is_tuple();
  if ((split_a && !has_components(machine, a)) || (split_b && !has_components(machine, b))) {
    return {};
  }
  const auto component = [&](std::size_t n) {
    return on_scalars<kOp>(machine, split_a ? a[n] : a, split_b ? b[n] : b);
  };
  return tuple_of(machine, {component(0), component(1)});
}

int sign_of(std::int64_t number) { return number < 0 ? -1 : number > 0 ? 1 : 0; }

}  // namespace

Value MakeTuple(Machine& machine, Arguments args) { return tuple_of(machine, args); }

Value MakeSet(Machine& machine, Arguments args) {
  // As `initset` makes for each item of a loop, at the builder's charges.
  const Value only = args.size() == 1 ? args[0] : Value();
  const bool is_cell = only.kind() == Kind::kCell && fits<std::int8_t>(only.colour());
  if ((is_cell || only.kind() == Kind::kPair) && fits_key(only.i(), only.j()) &&
      machine.charge_sorting(args)) {
    auto* const key = machine.allocate<Key>(1);
    if (key == nullptr) return {};
    *key = make_key(only.i(), only.j(), only.colour());
    return Value::patch(is_cell ? Kind::kObject : Kind::kIndices, key, 1);
  }
  ItemBuilder members(machine);
  for (const Value member : args) members.add(member);
  return members.set();
}

Value Branch(Machine& /*machine*/, Arguments args) { return args[0].is_true() ? args[1] : args[2]; }

Value Both(Machine& /*machine*/, Arguments args) { return args[args[0].is_true() ? 1 : 0]; }
Value Either(Machine& /*machine*/, Arguments args) { return args[args[0].is_true() ? 0 : 1]; }

Value Choose(Machine& /*machine*/, Arguments args) {
  const auto position = static_cast<std::size_t>(args[0].is_integer() ? args[0].number() : -1);
  return position < args[1].size() ? args[1][position] : args[2];
}

Value Item(Machine& machine, Arguments args) {
  const Value items = machine.tuple(args[0]);
  const auto position = static_cast<std::size_t>(args[1].number());
  return position < items.size() ? items[position] : machine.fail(Reason::kOutOfRange);
}

Value RequireTuple(Machine& machine, Arguments args) { return machine.tuple(args[0]); }

Value RequireSet(Machine& machine, Arguments args) {
  return args[0].is_set() ? args[0] : machine.fail(Reason::kNotSet);
}

Value RequireIndices(Machine& machine, Arguments args) {
  return is_coloured(machine, args[0]) ? machine.fail(Reason::kNotIndices) : args[0];
}

Value RequireObject(Machine& machine, Arguments args) {
  const bool coloured = is_coloured(machine, args[0]) || args[0].size() == 0;
  return coloured ? args[0] : machine.fail(Reason::kNotObject);
}

Value AsPatch(Machine& machine, Arguments args) {
  if (machine.in_dialect()) return ToSet(machine, args);
  return machine.container(args[0]).size() == 0 ? machine.fail(Reason::kEmpty) : args[0];
}

Value Add(Machine& machine, Arguments args) {
  return arithmetic<Op::kAdd>(machine, args[0], args[1]);
}

Value Subtract(Machine& machine, Arguments args) {
  return arithmetic<Op::kSubtract>(machine, args[0], args[1]);
}

Value Multiply(Machine& machine, Arguments args) {
  return arithmetic<Op::kMultiply>(machine, args[0], args[1]);
}

Value Divide(Machine& machine, Arguments args) {
  return arithmetic<Op::kDivide>(machine, args[0], args[1]);
}

Value Even(Machine& machine, Arguments args) {
  return Value::boolean(machine.integer(args[0]) % 2 == 0);
}

Value Sign(Machine& machine, Arguments args) {
  if (args[0].is_integer()) return Value::integer(sign_of(args[0].number()));
  const Point vector = leading_pair(machine, args[0]);
  return Value::pair(sign_of(vector.i), sign_of(vector.j));
}

Value Equality(Machine& /*machine*/, Arguments args) {
  return Value::boolean(equal(args[0], args[1]));
}

Value Greater(Machine& machine, Arguments args) {
  const std::optional<bool> less = python_less(args[1], args[0]);
  return less ? Value::boolean(*less) : machine.fail(Reason::kNotComparable);
}

}  // namespace arcbatt::lang::plain
