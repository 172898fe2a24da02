#include <algorithm>
#include <bit>

#include "lang/python/runtime/containers.hpp"

namespace arcbatt::lang::python {
namespace {

/// The key's slot, or the free one that it would take.
std::uint32_t& dict_slot(Vm& vm, Dict& dict, Value key, std::int64_t hash) {
  const std::size_t mask = 2 * std::size_t{dict.room} - 1;
  std::size_t at = static_cast<std::uint64_t>(hash) * 0x9e3779b97f4a7c15U >> 32 & mask;
  for (; dict.slots[at] != 0; at = (at + 1) & mask) {
    const Dict::Entry& entry = dict.entries[dict.slots[at] - 1];
    if (entry.hash == hash && entry.key.is_given() && equal(vm, entry.key, key)) break;
    vm.charge(kStepWork / 2);
  }
  return dict.slots[at];
}

void grow_dict(Vm& vm, Dict& dict) {
  const Dict old = dict;
  const std::size_t room = std::bit_ceil(std::max<std::size_t>(old.used + old.used / 2 + 1, 4));
  vm.require_room(room);
  vm.charge(kStepWork * (room + old.count));
  dict.entries = vm.allocate<Dict::Entry>(room);
  dict.slots = vm.allocate<std::uint32_t>(2 * room);
  dict.room = static_cast<std::uint32_t>(room);
  dict.count = 0;
  std::fill_n(dict.slots, 2 * room, 0);
  for (const Dict::Entry& entry : std::span(old.entries, old.count)) {
    if (!entry.key.is_given()) continue;
    dict_slot(vm, dict, entry.key, entry.hash) = dict.count + 1;
    dict.entries[dict.count++] = entry;
  }
  vm.release(old.entries, old.room);
  vm.release(old.slots, 2 * std::size_t{old.room});
}

/// Counts into a dict of integers. From its second item on, a run of one number costs the same
/// each.
void count_runs(Vm& vm, Dict& counter, Values items, int sign) {
  for (std::size_t n = 0, end = 0; n < items.size(); n = end) {
    const bool repeats = n != 0 && items[n].is_integer() && items[n].is_same(items[n - 1]);
    for (end = n + 1; repeats && end < items.size() && items[end].is_same(items[n]);) ++end;
    const std::uint64_t before = vm.machine.spent().work;
    vm.charge(kStepWork);
    Value& count = entry_of(vm, counter, items[n], Value::integer(0)).value;
    vm.charge((vm.machine.spent().work - before) * (end - n - 1));
    count = Value::integer(count.number() + sign * static_cast<std::int64_t>(end - n));
  }
}

}  // namespace

Dict::Entry* find(Vm& vm, Dict& dict, Value key) {
  const std::int64_t hash = hash_of(vm, key);
  vm.charge(kStepWork);
  const std::uint32_t number = dict.used == 0 ? 0 : dict_slot(vm, dict, key, hash);
  return number == 0 ? nullptr : &dict.entries[number - 1];
}

Dict::Entry& entry_of(Vm& vm, Dict& dict, Value key, Value otherwise) {
  const std::int64_t hash = hash_of(vm, key);
  vm.charge(kStepWork);
  if (dict.room == 0) grow_dict(vm, dict);
  std::uint32_t* slot = &dict_slot(vm, dict, key, hash);
  if (*slot != 0) return dict.entries[*slot - 1];
  if (dict.count == dict.room) {
    grow_dict(vm, dict);
    slot = &dict_slot(vm, dict, key, hash);
  }
  *slot = dict.count + 1;
  ++dict.used;
  return dict.entries[dict.count++] = {key, otherwise, hash};
}

Value erase(Dict& dict, Dict::Entry& entry) {
  --dict.used;
  entry.key = {};
  return entry.value;
}

void update(Vm& vm, Dict& dict, Value source) {
  for_each(vm, source.is(Tag::kDict) ? view_of(source.as<Dict>(), View::kItems) : source,
           [&](Value item) {
             std::array<Value, 2> both;
             unpack(vm, item, both);
             entry_of(vm, dict, both[0], both[1]).value = both[1];
           });
}

void tally(Vm& vm, Dict& counter, Value source, int sign) {
  if (source.is(Tag::kList) && counter.count == 0)
    return count_runs(vm, counter, source.as<List>().all(), sign);
  const bool has_counts = source.is(Tag::kDict);
  for_each(vm, has_counts ? view_of(source.as<Dict>(), View::kItems) : source, [&](Value item) {
    Value& count = entry_of(vm, counter, has_counts ? item[0] : item, Value::integer(0)).value;
    const Value more = has_counts ? item[1] : Value::integer(1);
    require(count.is_number() && more.is_number(), Reason::kUnsupported);
    count = binary(vm, sign < 0 ? Operator::kSubtract : Operator::kAdd, count, more);
  });
}

void discard(Vm& vm, Dict& dict) {
  vm.release(dict.entries, dict.room);
  vm.release(dict.slots, 2 * std::size_t{dict.room});
  vm.drop(dict);
}

Dict& copy_of(Vm& vm, Dict& dict) {
  Dict& copy = vm.make<Dict>({.flavour = dict.flavour, .factory = dict.factory});
  update(vm, copy, value_of(dict));
  return copy;
}

Value combined(Vm& vm, Operator which, Dict& a, Dict& b) {
  constexpr Dict::Flavour kCounter = Dict::Flavour::kCounter;
  if (a.flavour != kCounter || b.flavour != kCounter) {
    require(which == Operator::kOr);
    Dict& both = copy_of(vm, a);
    if (both.flavour == kCounter) both.flavour = Dict::Flavour::kPlain;
    update(vm, both, value_of(b));
    return value_of(both);
  }
  require(which <= Operator::kSubtract || which == Operator::kAnd || which == Operator::kOr);
  Dict& result = vm.make<Dict>({.flavour = kCounter});
  const auto keep = [&](Value key) {
    const Value x = item_of(vm, value_of(a), key);
    const Value y = item_of(vm, value_of(b), key);
    const Value count = which <= Operator::kSubtract                  ? binary(vm, which, x, y)
                        : less(vm, x, y) == (which == Operator::kAnd) ? x
                                                                      : y;
    if (less(vm, Value::integer(0), count)) entry_of(vm, result, key, count);
  };
  for_each(vm, value_of(a), keep);
  for_each(vm, value_of(b), keep);
  return value_of(result);
}

}  // namespace arcbatt::lang::python
