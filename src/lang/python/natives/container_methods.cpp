// The methods of lists, deques, tuples, sets, dicts and numbers.

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "lang/python/natives/table.hpp"
#include "lang/python/runtime/sets.hpp"

namespace arcbatt::lang::python {
namespace {

/// Inserts, and drops what a full deque loses at its other end.
Value put(Vm& vm, List& list, std::size_t position, Value item) {
  const bool is_last = position == list.size;
  is_last ? append(vm, list, item) : splice(vm, list, position, 0, {&item, 1});
  if (list.most >= 0 && std::cmp_greater(list.size, list.most)) {
    splice(vm, list, is_last ? 0 : list.size - 1, 1, {});
  }
  return Value::none();
}

Value take(Vm& vm, List& list, Value key) {
  const std::size_t position = position_in(list.size, key);
  const Value item = list.items[position];
  splice(vm, list, position, 1, {});
  return item;
}

/// As a slice's bound.
std::size_t clamped(Value sequence, Value bound) {
  const auto length = static_cast<std::int64_t>(length_of(sequence));
  return std::clamp<std::int64_t>(integer_of(bound) + (bound.number() < 0 ? length : 0), 0, length);
}

Value index_in(Vm& vm, const Call& c) {
  const std::size_t end = c[3].is_given() ? clamped(c[0], c[3]) : length_of(c[0]);
  for (std::size_t n = c[2].is_given() ? clamped(c[0], c[2]) : 0; n < end; ++n) {
    vm.charge(kStepWork / 2);
    if (equal(vm, item_at(c[0], n), c[1])) return Value::integer(n);
  }
  raise(Reason::kValueError);
}

Value copy_container(Vm& vm, const Call& c) {
  if (c[0].is(Tag::kDict)) return value_of(copy_of(vm, c[0].as<Dict>()));
  if (c[0].is_set()) return c[0].is(Tag::kSet) ? value_of(set_of(vm, c[0]), Tag::kSet) : c[0];
  List& copy = list_of(vm, c[0]);
  copy.most = c[0].as<List>().most;
  return value_of(copy, c[0].tag());
}

template <Operator kWhich>
Value with_others(Vm& vm, const Call& c) {
  if (c.args.size() == 1) return value_of(set_of(vm, c[0]), c[0].tag());
  const Value result = set_algebra(vm, kWhich, c[0], c[1]);
  for (const Value other : c.args.subspan(2)) {
    // Nothing else holds it yet.
    if (kWhich != Operator::kOr || !other.is_same(c[0]))
      update(vm, kWhich, built(vm, result), other);
  }
  return result;
}

template <Operator kWhich>
Value update_with_others(Vm& vm, const Call& c) {
  for (const Value other : c.args.subspan(1)) update(vm, kWhich, c[0].as<Set>(), other);
  return Value::none();
}

Set& as_a_set(Vm& vm, Value iterable) {
  return iterable.is_set() ? iterable.as<Set>() : set_of(vm, iterable);
}

Dict& counter_of(Value self) {
  require(self.as<Dict>().flavour == Dict::Flavour::kCounter, Reason::kAttributeError);
  return self.as<Dict>();
}

Value most_common(Vm& vm, const Call& c) {
  List& items = list_of(vm, view_of(counter_of(c[0]), View::kItems));
  const Value getter = method_of(Value::empty_tuple(), find_method("__getitem__").value_or(0));
  sort(vm, items, bound(vm, Binder::kRight, {getter, Value::integer(1), Value::integer(1)}), true);
  if (c[1].is_something()) items.size = std::clamp<std::int64_t>(integer_of(c[1]), 0, items.size);
  return value_of(items);
}

Value pop_item(Vm& vm, const Call& c) {
  Dict& dict = c[0].as<Dict>();
  require(dict.used != 0, Reason::kKeyError);
  const bool is_last = !c[1].is_given() || is_true(c[1]);
  Dict::Entry* entry = is_last ? dict.entries + dict.count - 1 : dict.entries;
  for (; !entry->key.is_given(); entry += is_last ? -1 : 1) vm.charge(1);
  const Value key = entry->key;
  return pair_of(vm, key, erase(dict, *entry));
}

Value pop_key(Vm& vm, const Call& c) {
  Dict::Entry* const entry = find(vm, c[0].as<Dict>(), c[1]);
  return entry != nullptr ? erase(c[0].as<Dict>(), *entry) : required(c[2], Reason::kKeyError);
}

Value as_dict(Vm& vm, const Call& c) {
  const Value fields = fields_of(vm, c[0]);
  Dict& dict = vm.make<Dict>();
  for (std::size_t n = 0; n < fields.size(); ++n) entry_of(vm, dict, fields[n], c[0][n]);
  return value_of(dict);
}

Value from_keys(Vm& vm, const Call& c) {
  Dict& dict = vm.make<Dict>();
  for_each(vm, c[0], [&](Value key) { entry_of(vm, dict, key, given_or(c[1], Value::none())); });
  return value_of(dict);
}

std::uint64_t magnitude(Value number) {
  const auto bits = static_cast<std::uint64_t>(number.number());
  return number.number() < 0 ? 0 - bits : bits;
}

constexpr auto kContainerMethods = std::to_array<Native>({
    {"list|deque.append(self, x)",
     [](Vm& vm, const Call& c) { return put(vm, c[0].as<List>(), c[0].as<List>().size, c[1]); }},
    {"deque.appendleft(self, x)", [](Vm& vm, const Call& c) { return put(vm, c[0].as<List>(), 0, c[1]); }},
    {"list|deque.insert(self, i, x)",
     [](Vm& vm, const Call& c) { return put(vm, c[0].as<List>(), clamped(c[0], c[1]), c[2]); }},
    {"list|deque.extend(self, iterable)",
     [](Vm& vm, const Call& c) { return extend(vm, c[0].as<List>(), c[1]), Value::none(); }},
    {"deque.extendleft(self, iterable)",
     [](Vm& vm, const Call& c) {
       for_each(vm, tuple_of(vm, c[1]), [&](Value item) { put(vm, c[0].as<List>(), 0, item); });
       return Value::none();
     }},
    {"list|deque.pop(self, i=)",
     [](Vm& vm, const Call& c) { return take(vm, c[0].as<List>(), given_or(c[1], Value::integer(-1))); }},
    {"deque.popleft(self)", [](Vm& vm, const Call& c) { return take(vm, c[0].as<List>(), Value::integer(0)); }},
    {"list|deque.remove(self, x)",
     [](Vm& vm, const Call& c) { return take(vm, c[0].as<List>(), index_in(vm, c)), Value::none(); }},
    {"list|deque.clear(self)", [](Vm&, const Call& c) { return c[0].as<List>().size = 0, Value::none(); }},
    {"list|deque.reverse(self)",
     [](Vm& vm, const Call& c) {
       vm.charge(length_of(c[0]));
       std::ranges::reverse(c[0].as<List>().all());
       return Value::none();
     }},
    {"deque.rotate(self, n=)",
     [](Vm& vm, const Call& c) {
       const std::span<Value> items = c[0].as<List>().all();
       const std::int64_t steps = integer_of(given_or(c[1], Value::integer(1)));
       const std::int64_t size = std::max<std::int64_t>(std::ssize(items), 1);
       vm.charge(items.size());
       std::rotate(items.begin(), items.begin() + (size - steps % size) % size, items.end());
       return Value::none();
     }},
    {"list.sort(self, *, key=, reverse=)",
     [](Vm& vm, const Call& c) { require(c.args.size() == 1, Reason::kArity);
 return sort(vm, c[0].as<List>(), c.option(0), is_true(c.option(1))), Value::none(); }},
    {"list|deque|tuple|range.count(self, x)",
     [](Vm& vm, const Call& c) { return Value::integer(count_of(vm, c[0], c[1])); }},
    {"list|deque|tuple|range.index(self, x, start=, end=)", index_in},
    {"list|deque|set|frozenset|dict.copy(self)", copy_container},
    {"list|deque|tuple|range|str|dict.__getitem__(self, key)",
     [](Vm& vm, const Call& c) { return item_of(vm, c[0], c[1]); }},
    {"list|deque|tuple|range|str|dict|set|frozenset.__contains__(self, x)",
     [](Vm& vm, const Call& c) { return Value::boolean(contains(vm, c[0], c[1])); }},
    {"tuple._asdict(self)", as_dict},
    {"tuple._replace(self, **)",
     [](Vm& vm, const Call& c) {
       Dict& fields = as_dict(vm, c).as<Dict>();
       update(vm, fields, given_or(c.option(0), Value::empty_tuple()));
       return call(vm, type_of(c[0]), list_of(vm, view_of(fields, View::kValues)).all());
     }},
    {"int.bit_length(self)", [](Vm&, const Call& c) { return Value::integer(std::bit_width(magnitude(c[0]))); }},
    {"int.bit_count(self)", [](Vm&, const Call& c) { return Value::integer(std::popcount(magnitude(c[0]))); }},
    {"float.is_integer(self)", [](Vm&, const Call& c) { return Value::boolean(std::fmod(c[0].real(), 1) == 0); }},

    {"set.add(self, x)", [](Vm& vm, const Call& c) { return add(vm, c[0].as<Set>(), c[1]), Value::none(); }},
    {"set.discard(self, x)", [](Vm& vm, const Call& c) { return remove(vm, c[0].as<Set>(), c[1]), Value::none(); }},
    {"set.remove(self, x)",
     [](Vm& vm, const Call& c) {
       return require(remove(vm, c[0].as<Set>(), c[1]), Reason::kKeyError), Value::none();
     }},
    {"set.pop(self)", [](Vm& vm, const Call& c) { return pop(vm, c[0].as<Set>()); }},
    {"set.clear(self)", [](Vm& vm, const Call& c) { return clear(vm, c[0].as<Set>()), Value::none(); }},
    {"set.update(self, *)", update_with_others<Operator::kOr>},
    {"set.intersection_update(self, *)", update_with_others<Operator::kAnd>},
    {"set.difference_update(self, *)", update_with_others<Operator::kSubtract>},
    {"set.symmetric_difference_update(self, other)", update_with_others<Operator::kXor>},
    {"set|frozenset.union(self, *)", with_others<Operator::kOr>},
    {"set|frozenset.intersection(self, *)", with_others<Operator::kAnd>},
    {"set|frozenset.difference(self, *)", with_others<Operator::kSubtract>},
    {"set|frozenset.symmetric_difference(self, other)", with_others<Operator::kXor>},
    {"set|frozenset.issubset(self, other)",
     [](Vm& vm, const Call& c) { return Value::boolean(is_subset(vm, c[0].as<Set>(), as_a_set(vm, c[1]))); }},
    {"set|frozenset.issuperset(self, other)",
     [](Vm& vm, const Call& c) { return Value::boolean(is_subset(vm, as_a_set(vm, c[1]), c[0].as<Set>())); }},
    {"set|frozenset|view.isdisjoint(self, other)",
     [](Vm& vm, const Call& c) {
       const bool swaps = c[1].is_set() && length_of(c[1]) > length_of(c[0]);
       const Value asked = c[swaps ? 1 : 0];
       return Value::boolean(
           !any_item(vm, c[swaps ? 0 : 1], [&](Value item) { return contains(vm, asked, item); }));
     }},

    {"dict.keys(self)", [](Vm&, const Call& c) { return view_of(c[0].as<Dict>(), View::kKeys); }},
    {"dict.values(self)", [](Vm&, const Call& c) { return view_of(c[0].as<Dict>(), View::kValues); }},
    {"dict.items(self)", [](Vm&, const Call& c) { return view_of(c[0].as<Dict>(), View::kItems); }},
    {"dict.get(self, key, default=)",
     [](Vm& vm, const Call& c) {
       const Dict::Entry* const entry = find(vm, c[0].as<Dict>(), c[1]);
       return entry != nullptr ? entry->value : given_or(c[2], Value::none());
     }},
    {"dict.setdefault(self, key, default=)",
     [](Vm& vm, const Call& c) {
       return entry_of(vm, c[0].as<Dict>(), c[1], given_or(c[2], Value::none())).value;
     }},
    {"dict.pop(self, key, default=)", pop_key},
    {"dict.popitem(self, /, last=)", pop_item},
    {"dict.clear(self)",
     [](Vm& vm, const Call& c) {
       Dict& dict = c[0].as<Dict>();
       std::swap(dict, vm.make<Dict>({.flavour = dict.flavour, .factory = dict.factory}));
       return Value::none();
     }},
    {"dict.update(self, source=, **)",
     [](Vm& vm, const Call& c) {
       Dict& dict = c[0].as<Dict>();
       for (const Value source : {c[1], c.option(0)}) {
         if (!source.is_given()) continue;
         dict.flavour == Dict::Flavour::kCounter ? tally(vm, dict, source) : update(vm, dict, source);
       }
       return Value::none();
     }},
    {"dict.fromkeys(iterable, value=)", from_keys},
    {"collections.OrderedDict.fromkeys(iterable, value=)",
     [](Vm& vm, const Call& c) {
       const Value dict = from_keys(vm, c);
       dict.as<Dict>().flavour = Dict::Flavour::kOrdered;
       return dict;
     }},
    {"dict.move_to_end(self, key)",
     [](Vm& vm, const Call& c) { return set_item(vm, c[0], c[1], pop_key(vm, c)), Value::none(); }},
    {"dict.most_common(self, /, n=)", most_common},
    {"dict.subtract(self, source)",
     [](Vm& vm, const Call& c) { return tally(vm, counter_of(c[0]), c[1], -1), Value::none(); }},
    {"dict.total(self)",
     [](Vm& vm, const Call& c) {
       return call(vm, find_native("sum").value_or(Value()), view_of(counter_of(c[0]), View::kValues));
     }},
    {"dict.elements(self)",
     [](Vm& vm, const Call& c) {
       const Value all = value_of(vm.make<List>());
       for_each(vm, view_of(counter_of(c[0]), View::kItems), [&](Value item) {
         const Value key = item[0];
         extend(vm, all.as<List>(), repeated(vm, tuple_of(vm, Values(&key, 1)), integer_of(item[1])));
       });
       return iterator_of(vm, Iterator::Kind::kForward, {&all, 1});
     }},
});

}  // namespace

std::span<const Native> container_methods() { return kContainerMethods; }

}  // namespace arcbatt::lang::python
