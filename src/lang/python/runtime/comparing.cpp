#include <algorithm>

#include "lang/python/runtime/calls.hpp"
#include "lang/python/runtime/sets.hpp"

namespace arcbatt::lang::python {
namespace {

template <class T>
bool holds(Relation relation, const T& a, const T& b) {
  switch (relation) {
    case Relation::kEqual: return a == b;
    case Relation::kLess: return a < b;
    case Relation::kLessEqual: return a <= b;
    case Relation::kGreater: return a > b;
    default: return a >= b;
  }
}

/// A long double holds every integer and every float exactly.
long double exact(Value number) {
  return number.is_integer() ? static_cast<long double>(number.number()) : number.real();
}

bool are_like_sequences(Value a, Value b) {
  return a.is_tuple() ? b.is_tuple() : a.is(Tag::kList, Tag::kRange) && a.tag() == b.tag();
}

/// The first position at which two sequences differ, or the end of the shorter.
std::size_t mismatch(Vm& vm, Value a, Value b) {
  const std::size_t shared = std::min(length_of(a), length_of(b));
  std::size_t n = 0;
  for (; n < shared && equal(vm, item_at(a, n), item_at(b, n)); ++n) vm.charge(kStepWork / 2);
  return n;
}

bool is_set_like(Value value) {
  return value.is_set() || (value.is(Tag::kView) && View(value.extra()) != View::kValues);
}

bool is_within(Vm& vm, Value a, Value b) {
  if (a.is_set() && b.is_set()) return is_subset(vm, a.as<Set>(), b.as<Set>());
  return !any_item(vm, a, [&](Value item) { return !contains(vm, b, item); });
}

/// To a counter, a key that it lacks counts 0.
bool has_entries_of(Vm& vm, Dict& dict, Value other, bool counts) {
  return !any_item(vm, view_of(other.as<Dict>(), View::kItems), [&](Value item) {
    const Dict::Entry* const entry = find(vm, dict, item[0]);
    if (entry == nullptr) return !counts || !equal(vm, item[1], Value::integer(0));
    return !equal(vm, entry->value, item[1]);
  });
}

bool equal_dicts(Vm& vm, Value a, Value b) {
  const auto are_both = [&](Dict::Flavour flavour) {
    return a.as<Dict>().flavour == flavour && b.as<Dict>().flavour == flavour;
  };
  if (are_both(Dict::Flavour::kCounter)) {
    return has_entries_of(vm, a.as<Dict>(), b, true) && has_entries_of(vm, b.as<Dict>(), a, true);
  }
  return length_of(a) == length_of(b) && has_entries_of(vm, a.as<Dict>(), b, false) &&
         (!are_both(Dict::Flavour::kOrdered) || equal(vm, tuple_of(vm, a), tuple_of(vm, b)));
}

bool ordered(Vm& vm, Relation relation, Value a, Value b) {
  if (a.is_number() && b.is_number()) return holds(relation, exact(a), exact(b));
  if (a.is(Tag::kPair) && b.is(Tag::kPair)) {
    return holds(relation, std::pair(a.i(), a.j()), std::pair(b.i(), b.j()));
  }
  const Nesting nesting(vm);
  vm.charge(kStepWork);
  if (are_like_sequences(a, b) && !a.is(Tag::kRange)) {
    const std::size_t n = mismatch(vm, a, b);
    if (n == length_of(a) || n == length_of(b)) return holds(relation, length_of(a), length_of(b));
    return ordered(vm, relation, item_at(a, n), item_at(b, n));
  }
  if (is_set_like(a) && is_set_like(b)) {
    return holds(relation, length_of(a), length_of(b)) &&
           (relation <= Relation::kLessEqual ? is_within(vm, a, b) : is_within(vm, b, a));
  }
  if (a.is(Tag::kStr) && b.is(Tag::kStr)) {
    vm.charge(a.size());
    return holds(relation, a.text(), b.text());
  }
  if (a.is(Tag::kDict) && b.is(Tag::kDict)) {
    require(a.as<Dict>().flavour != Dict::Flavour::kCounter, Reason::kUnsupported);
  }
  require(a.is(Tag::kKey) && b.is(Tag::kKey), Reason::kNotComparable);
  return ordered(vm, relation, call(vm, a.parts()[0], a.parts()[1], b.parts()[1]),
                 Value::integer(0));
}

}  // namespace

bool is_true_container(Value value) {
  if (value.is(Tag::kFloat)) return value.real() != 0;
  if (value.is(Tag::kRange, Tag::kStr)) return value.size() != 0;
  return value.is(Tag::kPair, Tag::kView) ? length_of(value) != 0 : value.is_something();
}

bool equal_parts(Vm& vm, Value a, Value b) {
  if (a.is_number() || b.is_number()) return a.is_number() && b.is_number() && exact(a) == exact(b);
  if (a.tag() == b.tag() && a.is(Tag::kRow, Tag::kGrid)) {
    vm.charge(a.bytes().size() / 4);
    return a.size() == b.size() && std::ranges::equal(a.bytes(), b.bytes());
  }
  const Nesting nesting(vm);
  vm.charge(kStepWork);
  if (are_like_sequences(a, b)) {
    return length_of(a) == length_of(b) && mismatch(vm, a, b) == length_of(a);
  }
  if (is_set_like(a) && is_set_like(b)) return length_of(a) == length_of(b) && is_within(vm, a, b);
  if (a.tag() != b.tag()) return false;
  if (a.is(Tag::kDict)) return equal_dicts(vm, a, b);
  if (a.is(Tag::kKey)) return ordered(vm, Relation::kEqual, a, b);
  if (!a.is(Tag::kStr)) return false;
  vm.charge(a.size() / 4);
  return a.text() == b.text();
}

bool related(Vm& vm, Relation relation, Value a, Value b) {
  switch (relation) {
    case Relation::kEqual:
    case Relation::kNotEqual:
      // A NaN is the same as itself, and not equal to it.
      return (a.is(Tag::kFloat) ? equal_parts(vm, a, b) : equal(vm, a, b)) ==
             (relation == Relation::kEqual);
    case Relation::kIn: return contains(vm, b, a);
    case Relation::kNotIn: return !contains(vm, b, a);
    case Relation::kIs: return a.is_same(b);
    case Relation::kIsNot: return !a.is_same(b);
    default: return ordered(vm, relation, a, b);
  }
}

}  // namespace arcbatt::lang::python
