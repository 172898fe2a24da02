// The primitives of arc-dsl that take any of Python's containers, numbers or functions.

#include <algorithm>
#include <utility>

#include "lang/primitives.hpp"
#include "lang/python/natives/primitives.hpp"
#include "lang/python/natives/replays.hpp"
#include "lang/python/runtime/code.hpp"
#include "lang/python/runtime/plain.hpp"

namespace arcbatt::lang::python {
namespace {

Value number(int n) { return Value::integer(n); }

/// On two integers, or else by component.
Value by_component(Vm& vm, Operator which, Value a, Value b) {
  if (a.is_integer() && b.is_integer()) return binary(vm, which, a, b);
  if (a.is(Tag::kPair) && b.is(Tag::kPair) && which <= Operator::kSubtract) {
    const int sign = which == Operator::kAdd ? 1 : -1;
    return pair_of(vm, Value::integer(a.i() + sign * b.i()), Value::integer(a.j() + sign * b.j()));
  }
  const bool splits_a = !a.is_integer() || !b.is_tuple();
  require((!splits_a || a.is_sequence()) && (!splits_a || a.is_tuple() || !b.is_tuple()),
          Reason::kNotPair);
  const auto component = [&](int n) {
    return binary(vm, which, splits_a ? item_of(vm, a, n) : a,
                  b.is_tuple() ? item_of(vm, b, n) : b);
  };
  const Value first = component(0);
  return pair_of(vm, first, component(1));
}

template <Operator kWhich>
Value arithmetic_of(Vm& vm, const Call& c) {
  return by_component(vm, kWhich, c[0], c[1]);
}

template <Operator kWhich, int kOperand>
Value arithmetic_with(Vm& vm, const Call& c) {
  return by_component(vm, kWhich, c[0], number(kOperand));
}

Value sign_of(Vm& vm, const Call& c) {
  const auto sign = [&](Value x) {
    return number(equal(vm, x, number(0)) ? 0 : less(vm, number(0), x) ? 1 : -1);
  };
  if (c[0].is_integer()) return sign(c[0]);
  require(c[0].is_sequence(), Reason::kNotPair);
  return pair_of(vm, sign(item_of(vm, c[0], 0)), sign(item_of(vm, c[0], 1)));
}

/// A container of `model`'s type, of what `gather` passes to its argument.
template <class Gather>
Value gathered_like(Vm& vm, Value model, Gather gather) {
  if (model.is_set()) {
    Set& set = new_set(vm);
    gather([&](Value item) { add(vm, set, item); });
    return value_of(set, model.tag());
  }
  require(model.is(Tag::kPair, Tag::kDeque) || model.is(Tag::kDict), Reason::kNotContainer);
  List& list = vm.make<List>();
  gather([&](Value item) { append(vm, list, item); });
  if (model.is(Tag::kDict)) return call(vm, type_of(model), value_of(list));
  return model.is_tuple() ? freeze(vm, list) : value_of(list, model.tag());
}

Value any_frozenset() { return Value::of(Tag::kFrozenset, nullptr); }

template <class Keeps>
Value kept(Vm& vm, Value model, Value container, Keeps keeps) {
  return gathered_like(vm, model, [&](auto put) {
    for_each(vm, container, [&](Value item) {
      if (keeps(item)) put(item);
    });
  });
}

Value filtered(Vm& vm, const Call& c) {
  return kept(vm, c[0], c[0], [&](Value item) { return is_true(call(vm, c[1], item)); });
}

Value applied(Vm& vm, const Call& c) {
  if (c[1].is(Tag::kPair)) {
    const Value first = call(vm, c[0], c[1][0]);
    return pair_of(vm, first, call(vm, c[0], c[1][1]));
  }
  return gathered_like(vm, c[1], [&](auto put) {
    for_each(vm, c[1], [&](Value item) { put(call(vm, c[0], item)); });
  });
}

Value applied_to_pairs(Vm& vm, const Call& c) {
  return gathered_like(vm, Value::empty_tuple(), [&](auto put) {
    for_each(vm, iterator_of(vm, Iterator::Kind::kMap, c.args.subspan(1), c[0]), put);
  });
}

template <class Make>
Value crossed(Vm& vm, Value a, Value b, Make make) {
  return gathered_like(vm, any_frozenset(), [&](auto put) {
    for_each(vm, b,
             [&](Value right) { for_each(vm, a, [&](Value left) { put(make(left, right)); }); });
  });
}

Value flattened(Vm& vm, Value model, Value containers) {
  return gathered_like(vm, model, [&](auto put) {
    for_each(vm, containers, [&](Value inner) { for_each(vm, inner, put); });
  });
}

Set& replay_merge(Vm& vm, const Set& set) {
  return flattened(vm, any_frozenset(), set.first).as<Set>();
}

Value merged(Vm& vm, Value containers) {
  if (containers.is(Tag::kFrozenset) && length_of(containers) != 0) {
    // Sets of sorted keys are merged as such, and so need no tables.
    Plain parts = containers.as<Set>().plain;
    const auto is_other = [](Value inner) { return !has_keys(inner); };
    if (parts.is_none() && !any_item(vm, containers, is_other)) parts = lowered_set(vm, containers);
    if (parts.kind() == Kind::kSet && std::ranges::all_of(parts.items(), &Plain::has_keys)) {
      return deferred(vm, run_plain(vm, Op::kMerge, {parts}), replay_merge, containers);
    }
  }
  return flattened(vm, containers, containers);
}

Set& replay_combine(Vm& vm, const Set& set) {
  return flattened(vm, any_frozenset(), pair_of(vm, set.first, set.second)).as<Set>();
}

Value others(Vm& vm, Value a, Value b) {
  return kept(vm, a, a, [&](Value item) { return !contains(vm, b, item); });
}

Set& replay_difference(Vm& vm, const Set& set) {
  return others(vm, set.first, set.second).as<Set>();
}

Value on_patches(Vm& vm, Op op, Set::Replay replay, const Call& c) {
  return deferred(vm, run_plain(vm, op, {c[0].as<Set>().plain, c[1].as<Set>().plain}), replay, c[0],
                  c[1]);
}

Value removed(Vm& vm, Value value, Value container) {
  return kept(vm, container, container, [&](Value item) { return !equal(vm, item, value); });
}

Value set_of_one(Vm& vm, Value item) {
  Set& set = new_set(vm);
  add(vm, set, item);
  return value_of(set);
}

Value first_of(Vm& vm, Value container) {
  if (container.is_tuple() && container.size() != 0) return container[0];
  Cursor cursor = open(vm, container);
  Value item;
  // Where a plain definition says "empty", Python's exception is StopIteration.
  if (!advance(vm, cursor.source, cursor.at, item)) {
    throw Raised{{Reason::kEmpty}, find_error_class("StopIteration").value_or(Value()).extra()};
  }
  return item;
}

Value colour_of(Vm& vm, Value object) {
  if (has_keys(object) && object.as<Set>().slots == nullptr &&
      object.as<Set>().plain.kind() == Kind::kObject) {
    const std::span<const Key> keys = object.as<Set>().plain.keys();
    vm.charge(keys.size() / 4);
    Key others = 0;
    for (const Key key : keys) others |= key ^ keys[0];
    if ((others & 0xff) == 0) return number(key_colour(keys[0]));
  }
  const Value cell = first_of(vm, object);
  require(cell.is_sequence(), Reason::kNotObject);
  return item_of(vm, cell, 0);
}

template <bool kLargest>
Value best_key_of(Vm& vm, const Call& c) {
  return call(vm, c[1], given_or(best_of(vm, c[0], c[1], kLargest), number(0)));
}

template <bool kLargest>
Value best_item_of(Vm& vm, const Call& c) {
  const Value best = best_of(vm, c[0], c[1], kLargest);
  return vm.script->is_verifier ? given_or(best, Value::none()) : required(best, Reason::kEmpty);
}

template <bool kMost>
Value by_copies_of(Vm& vm, const Call& c) {
  require(c[0].is_sequence(), Reason::kNotTuple);
  return commonest_of(vm, c[0], kMost);
}

template <Binder kSide>
Value bind_argument(Vm& vm, const Call& c) {
  require(arity_of(c[0]) >= 0, Reason::kNotFunction);
  return bound(vm, kSide, {c[0], c[1], number(bound_arity(arity_of(c[0])))});
}

constexpr auto kContainerPrimitives = std::to_array<Native>({
    {"identity", [](Vm&, const Call& c) { return c[0]; }},
    {"branch", [](Vm&, const Call& c) { return c[is_true(c[0]) ? 1 : 2]; }},
    {"both", [](Vm&, const Call& c) { return c[is_true(c[0]) ? 1 : 0]; }},
    {"either", [](Vm&, const Call& c) { return c[is_true(c[0]) ? 0 : 1]; }},
    {"flip", [](Vm&, const Call& c) { return Value::boolean(!is_true(c[0])); }},
    {"equality", [](Vm& vm, const Call& c) { return Value::boolean(related(vm, Relation::kEqual, c[0], c[1])); }},
    {"greater", [](Vm& vm, const Call& c) { return Value::boolean(less(vm, c[1], c[0])); }},
    {"positive", [](Vm& vm, const Call& c) { return Value::boolean(less(vm, number(0), c[0])); }},
    {"even",
     [](Vm& vm, const Call& c) {
       require(c[0].is_number(), Reason::kNotInteger);
       return Value::boolean(!is_true(binary(vm, Operator::kModulo, c[0], number(2))));
     }},
    {"add", arithmetic_of<Operator::kAdd>},
    {"subtract", arithmetic_of<Operator::kSubtract>},
    {"multiply", arithmetic_of<Operator::kMultiply>},
    {"divide", arithmetic_of<Operator::kFloorDivide>},
    {"invert", arithmetic_with<Operator::kMultiply, -1>},
    {"double", arithmetic_with<Operator::kMultiply, 2>},
    {"halve", arithmetic_with<Operator::kFloorDivide, 2>},
    {"increment", arithmetic_with<Operator::kAdd, 1>},
    {"decrement", arithmetic_with<Operator::kSubtract, 1>},
    {"sign", sign_of},
    {"crement",
     [](Vm& vm, const Call& c) {
       const Value x = c[0].is_list() ? tuple_of(vm, c[0]) : c[0];
       return by_component(vm, Operator::kAdd, x, sign_of(vm, c));
     }},
    {"astuple", [](Vm& vm, const Call& c) { return pair_of(vm, c[0], c[1]); }},
    {"toivec", [](Vm& vm, const Call& c) { return pair_of(vm, c[0], number(0)); }},
    {"tojvec", [](Vm& vm, const Call& c) { return pair_of(vm, number(0), c[0]); }},

    {"size", [](Vm&, const Call& c) { return Value::integer(length_of(c[0])); }},
    {"contained", [](Vm& vm, const Call& c) { return Value::boolean(contains(vm, c[1], c[0])); }},
    {"first", [](Vm& vm, const Call& c) { return first_of(vm, c[0]); }},
    {"last",
     [](Vm& vm, const Call& c) {
       if (c[0].is_tuple() && c[0].size() != 0) return c[0][c[0].size() - 1];
       if (c[0].is_sequence() && is_true(c[0])) return item_of(vm, c[0], -1);
       Value last;
       for_each(vm, c[0], [&](Value item) { last = item; });
       return required(last, Reason::kEmpty);
     }},
    {"color", [](Vm& vm, const Call& c) { return colour_of(vm, c[0]); }},
    {"totuple", [](Vm& vm, const Call& c) { return tuple_of(vm, c[0]); }},
    {"initset", [](Vm& vm, const Call& c) { return set_of_one(vm, c[0]); }},
    {"insert",
     [](Vm& vm, const Call& c) {
       require(c[1].is_set(), Reason::kNotSet);
       return set_algebra(vm, Operator::kOr, c[1], set_of_one(vm, c[0]));
     }},
    {"remove", [](Vm& vm, const Call& c) { return removed(vm, c[0], c[1]); }},
    {"other", [](Vm& vm, const Call& c) { return first_of(vm, removed(vm, c[1], c[0])); }},
    {"combine",
     [](Vm& vm, const Call& c) {
       if (are_like_patches(vm, c[0], c[1])) return on_patches(vm, Op::kCombine, replay_combine, c);
       return flattened(vm, c[0], Value::of(Tag::kTuple, c.args.data(), 2));
     }},
    {"difference",
     [](Vm& vm, const Call& c) {
       if (!are_like_patches(vm, c[0], c[1])) return others(vm, c[0], c[1]);
       return on_patches(vm, Op::kDifference, replay_difference, c);
     }},
    {"intersection",
     [](Vm& vm, const Call& c) {
       require(!c[0].is_sequence() && !c[1].is_sequence(), Reason::kNotSet);
       return binary(vm, Operator::kAnd, c[0], c[1]);
     }},
    {"merge", [](Vm& vm, const Call& c) { return merged(vm, c[0]); }},
    {"dedupe",
     [](Vm& vm, const Call& c) {
       require(c[0].is_sequence() || length_of(c[0]) == 0, Reason::kNotTuple);
       List& seen = vm.make<List>();
       for_each(vm, c[0], [&](Value item) {
         if (!contains(vm, value_of(seen), item)) append(vm, seen, item);
       });
       return freeze(vm, seen);
     }},
    {"repeat", [](Vm& vm, const Call& c) { return repeated(vm, tuple_of(vm, c.args.first(1)), integer_of(c[1])); }},
    {"pair", [](Vm& vm, const Call& c) { return tuple_of(vm, iterator_of(vm, Iterator::Kind::kZip, c.args)); }},
    {"product",
     [](Vm& vm, const Call& c) {
       return crossed(vm, c[0], c[1], [&](Value a, Value b) { return pair_of(vm, a, b); });
     }},

    {"maximum", [](Vm& vm, const Call& c) { return given_or(best_of(vm, c[0], {}, true), number(0)); }},
    {"minimum", [](Vm& vm, const Call& c) { return given_or(best_of(vm, c[0], {}, false), number(0)); }},
    {"valmax", best_key_of<true>},
    {"valmin", best_key_of<false>},
    {"argmax", best_item_of<true>},
    {"argmin", best_item_of<false>},
    {"mostcommon", by_copies_of<true>},
    {"leastcommon", by_copies_of<false>},
    {"order",
     [](Vm& vm, const Call& c) {
       List& list = list_of(vm, c[0]);
       sort(vm, list, c[1], false);
       return freeze(vm, list);
     }},

    {"compose", [](Vm& vm, const Call& c) { return bound(vm, Binder::kChain, {c[0], c[1]}); }},
    {"chain", [](Vm& vm, const Call& c) { return bound(vm, Binder::kChain, {c[0], c[1], c[2]}); }},
    {"fork", [](Vm& vm, const Call& c) { return bound(vm, Binder::kFork, {c[0], c[1], c[2]}); }},
    {"matcher", [](Vm& vm, const Call& c) { return bound(vm, Binder::kMatcher, {c[0], c[1]}); }},
    {"lbind", bind_argument<Binder::kLeft>},
    {"rbind", bind_argument<Binder::kRight>},
    {"power",
     [](Vm& vm, const Call& c) {
       require(integer_of(c[1]) >= 1, Reason::kBadPower);
       return c[1].number() == 1 ? c[0] : bound(vm, Binder::kPower, {c[0], c[1]});
     }},
    {"apply", applied},
    {"mapply", [](Vm& vm, const Call& c) { return merged(vm, applied(vm, c)); }},
    {"papply", applied_to_pairs},
    {"mpapply", [](Vm& vm, const Call& c) { return merged(vm, applied_to_pairs(vm, c)); }},
    {"prapply",
     [](Vm& vm, const Call& c) {
       return crossed(vm, c[1], c[2], [&](Value a, Value b) { return call(vm, c[0], a, b); });
     }},
    {"rapply",
     [](Vm& vm, const Call& c) {
       return gathered_like(vm, c[0], [&](auto put) {
         for_each(vm, c[0], [&](Value function) { put(call(vm, function, c[1])); });
       });
     }},
    {"sfilter", filtered},
    {"mfilter", [](Vm& vm, const Call& c) { return merged(vm, filtered(vm, c)); }},
    {"extract",
     [](Vm& vm, const Call& c) {
       Value found;
       const auto is_it = [&](Value item) { return is_true(call(vm, c[1], found = item)); };
       require(any_item(vm, c[0], is_it), Reason::kNoMatch);
       return found;
     }},
    {"colorfilter",
     [](Vm& vm, const Call& c) {
       return kept(vm, any_frozenset(), c[0],
                   [&](Value object) { return equal(vm, colour_of(vm, object), c[1]); });
     }},
    {"sizefilter",
     [](Vm& vm, const Call& c) {
       return kept(vm, any_frozenset(), c[0],
                   [&](Value item) { return equal(vm, Value::integer(length_of(item)), c[1]); });
     }},
});

}  // namespace

std::span<const Native> container_primitives() { return kContainerPrimitives; }

}  // namespace arcbatt::lang::python
