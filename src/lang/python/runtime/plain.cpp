#include "lang/python/runtime/plain.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "lang/builders.hpp"
#include "lang/python/runtime/calls.hpp"
#include "lang/python/runtime/sets.hpp"

namespace arcbatt::lang::python {
namespace {

Plain checked_plain(Vm& vm, Plain value) {
  vm.check();
  return value;
}

/// A list of equally long lists of colours, which is how most solvers hold a grid.
std::optional<Plain> lowered_table(Vm& vm, Value table) {
  if (!table.is(Tag::kList) || length_of(table) == 0) return std::nullopt;
  const Values rows = table.as<List>().all();
  const std::size_t width = rows[0].is(Tag::kList) ? length_of(rows[0]) : 0;
  if (width == 0 || width > Plain::kMaxGridWidth) return std::nullopt;
  vm.require_room(rows.size() * width);
  vm.charge(rows.size() * width);
  std::vector<std::int8_t>& cells = vm.machine.scratch.cells;
  cells.resize(rows.size() * width);
  std::int8_t* next = cells.data();
  for (const Value row : rows) {
    if (!row.is(Tag::kList) || length_of(row) != width) return std::nullopt;
    for (const Value cell : row.as<List>().all()) {
      if (!cell.is_integer() || !fits<std::int8_t>(cell.number())) return std::nullopt;
      *next++ = static_cast<std::int8_t>(cell.number());
    }
  }
  return checked_plain(vm, make_grid(vm.machine, cells, width));
}

Plain lowered_items(Vm& vm, Value container, bool as_set) {
  const Nesting nesting(vm);
  ItemBuilder items(vm.machine);
  for_each(vm, container, [&](Value item) { items.add(lowered(vm, item)); });
  return checked_plain(vm, as_set ? items.set() : items.tuple());
}

Plain lowered_function(Vm& vm, Value function) {
  if (function.is(Tag::kPrimitive)) return Plain::primitive(function.extra());
  if (function.is(Tag::kBound) && Binder(function.extra()) == Binder::kPlain) {
    return function.parts()[0].as<Plain>();
  }
  const Plain number = Plain::integer(std::ssize(vm.callbacks));
  vm.callbacks.push_back(function);
  const int arity = std::max(arity_of(function), 1);
  return checked_plain(vm, make_closure(vm.machine, Closure::kScript, arity, {&number, 1}));
}

/// A long row costs what any tuple would, whose items are gathered in a list and then frozen.
void charge_gathering(Vm& vm, std::size_t size) {
  List& items = vm.make<List>();
  reserve(vm, items, size);
  vm.charge(2 * size);
  vm.allocate<std::int8_t>(size);
  discard(vm, items);
}

Value lifted_integer(Plain number) {
  return Value::word(number.is_boolean() ? Tag::kBool : Tag::kInt, number.number());
}

Value lifted_function(Vm& vm, Plain function) {
  if (function.closure_kind() == Closure::kPrimitive)
    return primitive_value(function.primitive_id());
  if (function.closure_kind() == Closure::kScript)
    return vm.callbacks[function.items()[0].number()];
  return bound(vm, Binder::kPlain, {Value::of(Tag::kInt, &vm.make(function))});
}

/// The machine's profile would book a primitive's time again.
template <class Body>
Plain unprofiled(Vm& vm, Body body) {
  auto* const profile = std::exchange(vm.machine.profile, nullptr);
  const Plain result = body();
  vm.machine.profile = profile;
  return checked_plain(vm, result);
}

}  // namespace

Value lifted(Vm& vm, Plain value) {
  switch (value.kind()) {
    case Kind::kNone: return Value::none();
    case Kind::kInteger: return lifted_integer(value);
    case Kind::kPair: return Value::pair(value.i(), value.j());
    case Kind::kTriple: return Value::packed(Tag::kTriple, value.i(), value.j(), 3, value.colour());
    case Kind::kCell: return Value::packed(Tag::kCell, value.i(), value.j(), 2, value.colour());
    case Kind::kRow:
      if (value.size() > Plain::kMaxGridWidth) charge_gathering(vm, value.size());
      return Value::row(value.cells().data(), value.size());
    case Kind::kGrid:
      return Value::of(Tag::kGrid, value.cells().data(), value.size(),
                       static_cast<int>(value.width()));
    case Kind::kTuple: {
      const Nesting nesting(vm);
      List& items = vm.make<List>();
      reserve(vm, items, value.size());
      for (const Plain item : value.items()) {
        append(vm, items, item.is_integer() ? lifted_integer(item) : lifted(vm, item));
      }
      return freeze(vm, items);
    }
    case Kind::kFunction: return lifted_function(vm, value);
    default: return deferred(vm, value, replay_ascending);
  }
}

Plain lowered(Vm& vm, Value value) {
  const auto i = static_cast<std::int32_t>(value.i());
  const auto j = static_cast<std::int32_t>(value.j());
  switch (value.tag()) {
    case Tag::kNone: return {};
    case Tag::kBool: return Plain::boolean(is_true(value));
    case Tag::kInt: return Plain::integer(value.number());
    case Tag::kFloat:
      require(value.real() == std::floor(value.real()), Reason::kUnsupported);
      return lowered(vm, truncated(value.real()));
    case Tag::kPair: return Plain::pair(i, j);
    case Tag::kTriple: return Plain::triple(i, j, value.colour());
    case Tag::kCell: return Plain::cell(value.colour(), i, j);
    case Tag::kGrid: return Plain::grid(value.bytes().data(), value.size(), value.extra());
    case Tag::kRow:
      if (value.size() <= Plain::kMaxGridWidth) {
        return Plain::grid(value.bytes().data(), 1, value.size())[0];
      }
      vm.charge(kStepWork * value.size());
      return checked_plain(vm, tuple_of_bytes(vm.machine, value.bytes()));
    case Tag::kSet:
    case Tag::kFrozenset: return lowered_set(vm, value);
    default: break;
  }
  if (value.is_function()) return lowered_function(vm, value);
  require(value.is(Tag::kRow, Tag::kView) && !value.is(Tag::kStr), Reason::kUnsupported);
  const std::optional<Plain> table = lowered_table(vm, value);
  return table ? *table : lowered_items(vm, value, false);
}

Plain lowered_set(Vm& vm, Value container) {
  if (!container.is_set()) return lowered_items(vm, container, true);
  Set& set = container.as<Set>();
  if (set.plain.is_none()) set.plain = lowered_items(vm, container, true);
  return set.plain;
}

Plain run_plain(Vm& vm, Op op, std::initializer_list<Plain> args) {
  return unprofiled(vm, [&] { return vm.machine.run(op, Arguments(args.begin(), args.size())); });
}

Plain call_plain(Vm& vm, Plain function, Arguments args) {
  return unprofiled(vm, [&] { return vm.machine.call(function, args); });
}

bool are_like_patches(Vm& vm, Value a, Value b) {
  if (!a.is(Tag::kFrozenset) || !b.is(Tag::kFrozenset)) return false;
  if (a.as<Set>().slots != nullptr) std::swap(a, b);
  const Kind kind = a.as<Set>().plain.kind();
  if (a.as<Set>().slots != nullptr || (kind != Kind::kIndices && kind != Kind::kObject))
    return false;
  if (length_of(b) == 0) return lowered_set(vm, b).has_keys();
  const Tag wanted = kind == Kind::kIndices ? Tag::kPair : Tag::kCell;
  if (b.as<Set>().plain.is_none() &&
      any_item(vm, b, [&](Value member) { return !member.is(wanted); })) {
    return false;
  }
  return lowered_set(vm, b).kind() == kind;
}

Plain call_back(Vm& vm, std::int64_t callback, Arguments args) {
  try {
    List& given = vm.make<List>();
    for (const Plain argument : args) append(vm, given, lifted(vm, argument));
    const Value result = call(vm, vm.callbacks[callback], given.all());
    discard(vm, given);
    return lowered(vm, result);
  } catch (const Raised& raised) {
    vm.raised = raised;
    return vm.machine.fail(Reason::kRaised);
  }
}

}  // namespace arcbatt::lang::python
