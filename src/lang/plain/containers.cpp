// Tuples and sets of anything.

#include <algorithm>
#include <bit>
#include <iterator>
#include <numeric>

#include "lang/builders.hpp"
#include "lang/order.hpp"
#include "lang/plain/patch_view.hpp"

namespace arcbatt::lang::plain {
namespace {

bool are_like_patches(Value a, Value b) { return a.has_keys() && a.kind() == b.kind(); }

/// Runs one of the standard library's algorithms for sorted ranges on two like patches.
template <class Algorithm>
Value on_keys(Machine& machine, Value a, Value b, Algorithm algorithm) {
  PatchBuilder result(machine, a.kind());
  algorithm(a.keys(), b.keys(), std::back_inserter(machine.scratch.keys));
  return result.finish();
}

template <class Condition>
Value keep_if(Machine& machine, Value container, Condition condition) {
  ItemBuilder kept(machine);
  for (const Value item : machine.container(container)) {
    if (condition(item) && !kept.add(item)) break;
  }
  return kept.part_of(container);
}

/// The items of `container` that are in `set`, or those that are not.
Value keep_members(Machine& machine, Value container, Value set, bool wanted) {
  // The weights pay for searching a small set.
  if (set.size() > 64 && !machine.charge(2 * container.weight() * std::bit_width(set.size()))) {
    return {};
  }
  return keep_if(machine, container, [&](Value item) { return contains(set, item) == wanted; });
}

/// The union of a set of like patches, without unpacking their cells.
std::optional<Value> merge_patches(Machine& machine, Value patches) {
  if (patches.kind() != Kind::kSet) return std::nullopt;
  const Value last = patches.items().back();  // The empty set, of no particular kind, sorts first.
  for (const Value patch : patches.items()) {
    if (!are_like_patches(patch, last) && !(patch.has_keys() && patch.size() == 0)) return {};
  }
  if (!last.has_keys()) return std::nullopt;
  if (!machine.has_room(patches.weight(), 1, sizeof(Key))) return Value();
  PatchBuilder all(machine, last.kind());
  for (const Value patch : patches.items()) all.add_keys(patch.keys());
  return all.finish();
}

}  // namespace

Value Size(Machine& machine, Arguments args) {
  return Value::integer(static_cast<std::int64_t>(machine.container(args[0]).size()));
}

Value First(Machine& machine, Arguments args) {
  if (machine.container(args[0]).size() != 0) return args[0][0];
  return machine.in_dialect() ? Value() : machine.fail(Reason::kEmpty);
}

Value Last(Machine& machine, Arguments args) {
  if (machine.container(args[0]).size() != 0) return args[0][args[0].size() - 1];
  return machine.in_dialect() ? Value::empty_tuple() : machine.fail(Reason::kEmpty);
}

Value Nth(Machine& machine, Arguments args) {
  const auto size = static_cast<std::int64_t>(machine.container(args[0]).size());
  const std::int64_t rank = machine.integer(args[1]);
  if (rank < -size || rank >= size) return args[2];
  return args[0][rank < 0 ? rank + size : rank];
}

Value Contained(Machine& machine, Arguments args) {
  return Value::boolean(contains(machine.container(args[1]), args[0]));
}

Value Combine(Machine& machine, Arguments args) {
  if (are_like_patches(args[0], args[1])) {
    return on_keys(machine, args[0], args[1], std::ranges::set_union);
  }
  ItemBuilder all(machine);
  all.add_all(args[0]);
  all.add_all(args[1]);
  return all.like(args[0]);
}

Value Intersection(Machine& machine, Arguments args) {
  const Value a = args[0];
  const Value b = args[1];
  if (a.is_integer() && b.is_integer()) {
    const std::int64_t bits = a.number() & b.number();
    return a.is_boolean() && b.is_boolean() ? Value::boolean(bits != 0) : Value::integer(bits);
  }
  if (!machine.require(a.is_set() && b.is_set(), Reason::kNotSet)) return {};
  if (are_like_patches(a, b)) return on_keys(machine, a, b, std::ranges::set_intersection);
  return keep_members(machine, a, b, true);
}

Value Difference(Machine& machine, Arguments args) {
  const Value a = args[0];
  if (a.is_container() && a.size() == 0) return a;
  if (are_like_patches(a, args[1])) {
    return on_keys(machine, a, args[1], std::ranges::set_difference);
  }
  return keep_members(machine, a, ToSet(machine, args.subspan(1)), false);
}

Value Insert(Machine& machine, Arguments args) {
  if (!machine.require(args[1].is_set(), Reason::kNotSet)) return {};
  ItemBuilder all(machine);
  all.add_all(args[1]);
  all.add(args[0]);
  return all.set();
}

Value Remove(Machine& machine, Arguments args) {
  return keep_if(machine, args[1], [&](Value item) { return !equal(item, args[0]); });
}

Value Dedupe(Machine& machine, Arguments args) {
  if (args[0].is_container() && args[0].size() == 0) return Value::empty_tuple();
  const Value items = machine.tuple(args[0]);
  std::vector<std::uint32_t> positions(items.size());
  std::iota(positions.begin(), positions.end(), 0);
  const auto item_at = [&](std::uint32_t position) { return items[position]; };
  if (!machine.charge_sorting(items)) return {};
  std::ranges::stable_sort(positions, Ascending(), item_at);
  const auto are_copies = [&](std::uint32_t a, std::uint32_t b) {
    return equal(items[a], items[b]);
  };
  positions.erase(std::unique(positions.begin(), positions.end(), are_copies), positions.end());
  std::ranges::sort(positions);
  ItemBuilder kept(machine);
  for (const std::uint32_t position : positions) kept.add(items[position]);
  return kept.tuple();
}

Value Merge(Machine& machine, Arguments args) {
  if (const auto patch = merge_patches(machine, args[0])) return *patch;
  ItemBuilder all(machine);
  for (const Value inner : machine.container(args[0])) {
    if (!all.add_all(inner)) break;
  }
  return all.like(args[0]);
}

Value ToTuple(Machine& machine, Arguments args) {
  if (args[0].is_tuple()) return args[0];
  ItemBuilder all(machine);
  all.add_all(args[0]);
  return all.tuple();
}

Value ToSet(Machine& machine, Arguments args) {
  if (args[0].is_set()) return args[0];
  ItemBuilder all(machine);
  all.add_all(args[0]);
  return all.set();
}

Value Repeat(Machine& machine, Arguments args) {
  const std::int64_t count = std::max<std::int64_t>(machine.integer(args[1]), 0);
  if (!machine.has_room(count, 1, sizeof(Value)) || !machine.charge(count * args[0].weight())) {
    return {};
  }
  ItemBuilder copies(machine);
  for (std::int64_t n = 0; n < count; ++n) copies.add(args[0]);
  return copies.tuple();
}

Value Interval(Machine& machine, Arguments args) {
  const Wide start = machine.integer(args[0]);
  const Wide stop = machine.integer(args[1]);
  const Wide step = machine.integer(args[2]);
  if (!machine.require(step != 0, Reason::kZeroStep)) return {};
  const Wide count = std::max<Wide>(-floor_divide(start - stop, step), 0);
  if (!machine.has_room(static_cast<std::uint64_t>(count), 1, sizeof(Value))) return {};
  ItemBuilder numbers(machine);
  for (Wide n = 0; n < count; ++n) numbers.add(Value::integer(narrow(machine, start + n * step)));
  return numbers.tuple();
}

Value Product(Machine& machine, Arguments args) {
  const Value b = machine.container(args[1]);
  if (b.size() == 0) return Value::empty_set();
  const Value a = machine.container(args[0]);
  if (!machine.has_room(a.size(), b.size(), sizeof(Value)) ||
      !machine.charge(a.size() * b.weight() + b.size() * a.weight())) {
    return {};
  }
  ItemBuilder pairs(machine);
  for (const Value left : a) {
    for (const Value right : b) pairs.add(tuple_of(machine, {left, right}));
  }
  // The pairs of two sets come out in order, unless some have the form of a cell.
  const bool in_order = a.is_set() && b.is_set() && a.size() != 0 && a[0].is_container();
  return in_order ? pairs.ascending_set() : pairs.set();
}

Value Pair(Machine& machine, Arguments args) {
  const Value a = machine.container(args[0]);
  const Value b = machine.container(args[1]);
  ItemBuilder pairs(machine);
  for (std::size_t n = 0; n < std::min(a.size(), b.size()); ++n) {
    pairs.add(tuple_of(machine, {a[n], b[n]}));
  }
  return pairs.tuple();
}

}  // namespace arcbatt::lang::plain
