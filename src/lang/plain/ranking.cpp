// Choosing and sorting items by Python's `<`.

#include <algorithm>
#include <bit>
#include <vector>

#include "lang/builders.hpp"
#include "lang/order.hpp"
#include "lang/plain/table.hpp"
#include "lang/set_order.hpp"
#include "lang/unary_function.hpp"

namespace arcbatt::lang::plain {
namespace {

struct Keyed {
  Value key;
  Value item;
  bool is_tied = false;
};

/// Python orders sets by inclusion, so which of them is the largest depends on which comes first.
bool is_partly_ordered(Value key) {
  return key.is_set() ||
         (key.kind() == Kind::kTuple && std::ranges::any_of(key.items(), is_partly_ordered));
}

bool is_less(Machine& machine, Value a, Value b) {
  if (a.is_integer() && b.is_integer()) return a.number() < b.number();
  if (!machine.charge(std::max(a.weight(), b.weight()))) return false;
  const std::optional<bool> less = python_less(a, b);
  return machine.require(less.has_value(), Reason::kNotComparable) && *less;
}

/// The first item with the best key, or nothing if there are no items.
template <class KeyOf>
std::optional<Keyed> best_of(Machine& machine, Value container, bool largest, KeyOf key_of) {
  const bool watches = machine.watches_order && has_unknown_order(container);
  std::optional<Keyed> best;
  for (const Value item : machine.container(container)) {
    const Value key = key_of(item);
    if (watches && is_partly_ordered(key)) note_order(machine, container);
    if (!best || (largest ? is_less(machine, best->key, key) : is_less(machine, key, best->key))) {
      best = {key, item};
    } else if (watches && equal(key, best->key)) {
      best->is_tied = true;
    }
    if (machine.failed()) break;
  }
  return best;
}

Value extreme(Machine& machine, Value container, bool largest) {
  const auto best = best_of(machine, container, largest, [](Value item) { return item; });
  return best ? best->item : Value::integer(0);
}

std::optional<Keyed> best_by_function(Machine& machine, Arguments args, bool largest) {
  return best_of(machine, args[0], largest, UnaryFunction(machine, args[1], args[0].size()));
}

Value best_item(Machine& machine, Arguments args, bool largest) {
  const auto best = best_by_function(machine, args, largest);
  if (best && best->is_tied) note_order(machine, args[0]);
  return best ? best->item : machine.fail(Reason::kEmpty);
}

Value best_key(Machine& machine, Arguments args, bool largest) {
  const auto best = best_by_function(machine, args, largest);
  return best ? best->key : machine.call(args[1], Value::integer(0));
}

/// Sets are only partly ordered, so where they are keys the result depends on the method. This is
/// CPython's for short lists: take the opening run, reversed if it falls, and insert the rest.
void sort_by_insertion(Machine& machine, std::vector<Keyed>& list) {
  const auto less = [&](const Keyed& a, const Keyed& b) { return is_less(machine, a.key, b.key); };
  const bool falls = less(list[1], list[0]);
  auto next = list.begin() + 2;
  while (next != list.end() && less(*next, *(next - 1)) == falls) ++next;
  if (falls) std::reverse(list.begin(), next);
  for (; next != list.end() && machine.charge((next - list.begin()) / 16); ++next) {
    std::rotate(std::upper_bound(list.begin(), next, *next, less), next, next + 1);
  }
}

Value sorted(Machine& machine, Arguments args, bool falling) {
  const Value container = machine.container(args[0]);
  if (!machine.charge(2 * container.size() * std::bit_width(container.size()))) return {};
  std::vector<Keyed> list;
  {
    // The keys wait in the machine's scratch space, whose size is limited, while others are made.
    ItemBuilder keys(machine);
    for (const Value item : container) {
      if (!keys.add(machine.call(args[1], item))) return {};
    }
    list.reserve(container.size());
    for (const Value key : keys.items()) list.push_back({key, container[list.size()]});
  }
  if (falling) std::ranges::reverse(list);
  if (std::ranges::all_of(list, [](const Keyed& entry) { return entry.key.is_integer(); })) {
    std::ranges::stable_sort(list, {}, [](const Keyed& entry) { return entry.key.number(); });
  } else if (list.size() >= 2) {
    sort_by_insertion(machine, list);
  }
  if (falling) std::ranges::reverse(list);
  const auto may_swap = [](const Keyed& a, const Keyed& b) {
    return is_partly_ordered(a.key) || equal(a.key, b.key);
  };
  if (machine.watches_order && std::ranges::adjacent_find(list, may_swap) != list.end()) {
    note_order(machine, container);
  }
  ItemBuilder items(machine);
  for (const Keyed& entry : list) items.add(entry.item);
  return items.tuple();
}

Value by_copies(Machine& machine, Value container, bool most) {
  ItemBuilder items(machine);
  if (!items.add_all(machine.tuple(container)) ||
      !machine.require(container.size() != 0, Reason::kEmpty) ||
      !machine.charge_sorting(container)) {
    return {};
  }
  return commonest(items.items(), most);
}

}  // namespace

Value Maximum(Machine& machine, Arguments args) { return extreme(machine, args[0], true); }
Value Minimum(Machine& machine, Arguments args) { return extreme(machine, args[0], false); }
Value ArgMax(Machine& machine, Arguments args) { return best_item(machine, args, true); }
Value ArgMin(Machine& machine, Arguments args) { return best_item(machine, args, false); }
Value ValMax(Machine& machine, Arguments args) { return best_key(machine, args, true); }
Value ValMin(Machine& machine, Arguments args) { return best_key(machine, args, false); }
Value Order(Machine& machine, Arguments args) { return sorted(machine, args, false); }
Value OrderDown(Machine& machine, Arguments args) { return sorted(machine, args, true); }
Value MostCommon(Machine& machine, Arguments args) { return by_copies(machine, args[0], true); }
Value LeastCommon(Machine& machine, Arguments args) { return by_copies(machine, args[0], false); }

Value Count(Machine& machine, Arguments args) {
  std::int64_t count = 0;
  for (const Value item : machine.container(args[0])) count += equal(item, args[1]) ? 1 : 0;
  return Value::integer(count);
}

}  // namespace arcbatt::lang::plain
