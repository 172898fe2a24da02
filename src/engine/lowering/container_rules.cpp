// Lowering the operations on tuples and sets.

#include <algorithm>

#include "engine/lowering/lowerer.hpp"

namespace arcbatt::engine::lowering {
namespace {

using lang::Reason;

/// A fixed container this short is handled item by item, so its items can differ in type.
constexpr std::size_t kLongestUnrolled = 8;
/// Likewise for one of functions, as a loop over them would need a case for each anyway.
constexpr std::size_t kMostUnrolledFunctions = 32;

/// Whether its first item is a function, or a fixed container that starts with one.
bool holds_functions(Types& types, Ref term) {
  if (!is_fixed(term) || is_empty(term)) return false;
  const Ref first = types.item_types(term).front();
  return is_function(first) || holds_functions(types, first);
}

bool is_short(Types& types, Ref term) {
  return is_fixed(term) &&
         types.item_types(term).size() <=
             (holds_functions(types, term) ? kMostUnrolledFunctions : kLongestUnrolled);
}

/// Whether a loop over a list would not do for it.
bool needs_unrolling(Types& types, Ref term) {
  return is_short(types, term) &&
         (types.item_types(term).size() <= 3 || holds_functions(types, term));
}

}  // namespace

Ref Lowerer::on_containers(Op op, const Refs& args) {
  switch (op) {
    case Op::kSize:
      if (is_fixed(args[0])) return number(static_cast<int>(types.item_types(args[0]).size()));
      return terms.in(Shape::kInteger, size(args[0]));
    case Op::kFirst:
    case Op::kLast:
      guard_order(args[0]);
      return item(args[0], number(op == Op::kFirst ? 0 : -1), unless_dialect(Reason::kEmpty));
    case Op::kNth: return item_or(args[0], args[1], args[2]);
    case Op::kContained: return contains(args[1], args[0]);
    case Op::kCount: return count(args[0], args[1]);
    case Op::kCombine: return combine(args[0], args[1]);
    case Op::kIntersection:
      refuse_unless(is_set(args[0]) && is_set(args[1]));
      return intersect(args[0], args[1], false);
    case Op::kDifference: return intersect(args[0], args[1], true);
    case Op::kInsert: refuse_unless(is_set(args[1])); return combine(args[1], set({args[0]}));
    case Op::kRemove:
      if (is_patch(args[1]) && form_of(args[0]) == types.item_type(args[1])->shape) {
        return intersect(args[1], set({args[0]}), true);
      }
      return filter(args[1], [&](Ref value) { return negation(equality(value, args[0])); });
    case Op::kDedupe: {
      refuse_unless(is_tuple(args[0]));
      const Ref all = list(args[0]);
      const auto order = static_cast<std::int32_t>(types.ordering(all->parts[0]));
      return terms.list(all->parts[0], code.value(line(Opcode::kDedupe, all->reg).constants(order)),
                        false);
    }
    case Op::kMerge: return merge(args[0]);
    case Op::kToTuple: {
      if (is_tuple(args[0])) return args[0];
      guard_order(args[0]);
      if (is_short(types, args[0])) return tuple(items(args[0]));
      const Ref all = list(args[0]);
      return terms.list(all->parts[0], all->reg, false);
    }
    case Op::kToSet: return as_set(args[0]);
    case Op::kAsPatch:
      if (in_dialect()) return as_set(args[0]);
      require(integer(truth(args[0])), failure(Reason::kEmpty));
      return args[0];
    case Op::kRepeat: {
      const Ref value = coerce(args[0], types.general(args[0]));
      const Register word = store(value);
      return terms.list(value, code.value(line(Opcode::kRepeat, word, integer(args[1]))), false);
    }
    case Op::kInterval: {
      Line made{Opcode::kInterval, {integer(args[0]), integer(args[1]), integer(args[2])}};
      if (!is_constant(args[2]) || !args[2]->constant.is_true())
        made.failing(failure(Reason::kZeroStep));
      return terms.list(terms.in(Shape::kInteger, 0), code.value(made), false);
    }
    case Op::kProduct: return product(args[0], args[1]);
    case Op::kPair:
      for (const Ref container : args) guard_order(container);
      return zip(args[0], args[1]);
    default: return nullptr;
  }
}

Ref Lowerer::item(Ref container, Ref rank, lang::Failure otherwise) {
  refuse_unless(is_integer(rank));
  if (is_constant(rank) && is_fixed(container)) {
    const Refs all = items(container);
    const auto length = static_cast<std::int64_t>(all.size());
    const std::int64_t position = rank->constant.number();
    refuse_unless(position >= -length && position < length, kAlwaysFails);
    return all[position < 0 ? position + length : position];
  }
  if (is_constant(rank) && rank->constant.number() == 0 && is_patch(container)) {
    return make(types.item_type(container)->shape,
                line(Opcode::kFirstCell, container->reg)
                    .with(tape::kColored, container->shape == Shape::kObject)
                    .failing(otherwise));
  }
  const Ref all = list(container);
  return load(all->parts[0],
              code.value(line(Opcode::kItem, all->reg, integer(rank)).failing(otherwise)));
}

Ref Lowerer::item_or(Ref container, Ref rank, Ref otherwise) {
  refuse_unless(is_integer(rank));
  if (is_constant(rank) && is_fixed(container)) {
    const auto length = static_cast<std::int64_t>(types.item_types(container).size());
    const std::int64_t position = rank->constant.number();
    return position >= -length && position < length ? item(container, rank, {}) : otherwise;
  }
  if (is_patch(container)) return item(container, rank, {});
  // A default of another type than the items leaves the board.
  const Ref all = list(container);
  const Ref type = all->parts[0];
  const bool can_be_empty = is_patch(type) || type->shape == Shape::kList;
  const bool fits = family_of(type) == family_of(otherwise) &&
                    (type->shape == Shape::kInteger || (can_be_empty && is_empty(otherwise)));
  if (!fits) return item(all, rank, {});
  const Register position = integer(rank);
  return load(
      type, code.value(line(Opcode::kItemOr, all->reg, position, store(coerce(otherwise, type)))));
}

Ref Lowerer::count(Ref container, Ref value) {
  refuse_unless(is_container(container));
  if (needs_unrolling(types, container)) {
    Ref total = number(0);
    for (const Ref member : items(container))
      total = arithmetic(Op::kAdd, total, equality(member, value));
    return total;
  }
  // Counts are asked of tuples, and of sets only whether they are 0, so repeats do no harm.
  const Ref all = bag(container);
  if (!types.may_be_equal(all->parts[0], value)) return number(0);
  const Ref type = types.general(types.join(all->parts[0], value));
  const Register members = coerce_items(all, type)->reg;
  return make(Shape::kInteger, line(Opcode::kCount, members, store(coerce(value, type)))
                                   .constants(static_cast<std::int32_t>(types.ordering(type))));
}

Ref Lowerer::contains(Ref container, Ref value) {
  const bool on_board = is_patch(container) && form_of(value) == types.item_type(container)->shape;
  if (on_board) return terms.in(Shape::kInteger, size(intersect(container, set({value}), false)));
  const Register copies = integer(count(container, value));
  return make(Shape::kInteger, line(Opcode::kLess, code.constant(0), copies));
}

Ref Lowerer::as_set(Ref container) {
  if (is_set(container)) return container;
  if (is_short(types, container)) return set(items(container));
  const Ref all = bag(container);
  return terms.list(all->parts[0], all->reg, true, true);
}

Ref Lowerer::combine(Ref a, Ref b) {
  refuse_unless(is_container(a) && is_container(b));
  if (is_empty(b)) return a;
  if (is_tuple(a)) guard_order(b);
  if (is_empty(a)) return is_set(a) ? as_set(b) : on_containers(Op::kToTuple, {b});
  const auto shape = types.patch_shape(a);
  if (is_set(a) && shape && shape == types.patch_shape(b) && (is_patch(a) || is_patch(b))) {
    const Register first = patch(a)->reg;
    return make(*shape, line(Opcode::kUnion, first, patch(as_set(b))->reg)
                            .with(tape::kColored, shape == Shape::kObject));
  }
  if (a->shape == Shape::kGrid && b->shape == Shape::kGrid) {
    return make(Shape::kGrid, line(Opcode::kJoinGrids, a->reg, b->reg).with(tape::kOpposite));
  }
  if (is_short(types, a) && is_short(types, b)) {
    Refs all = items(a);
    for (const Ref member : items(b)) all.push_back(member);
    return is_set(a) ? set(all) : tuple(all);
  }
  const Ref first = bag(a);
  const Ref second = is_set(a) ? bag(b) : list(b);
  const Ref type = types.join(first->parts[0], second->parts[0]);
  const Register head = coerce_items(first, type)->reg;
  const Register both = code.value(line(Opcode::kConcat, head, coerce_items(second, type)->reg));
  return terms.list(type, both, is_set(a), is_set(a));
}

Ref Lowerer::intersect(Ref a, Ref b, bool opposite) {
  refuse_unless(is_container(a) && is_container(b));
  const auto shape = types.patch_shape(a);
  if (is_set(a) && shape && shape == types.patch_shape(b) && (is_patch(a) || is_patch(b))) {
    const Register first = patch(a)->reg;
    return make(*shape, line(Opcode::kIntersect, first, patch(as_set(b))->reg)
                            .with(tape::kColored, shape == Shape::kObject)
                            .with(tape::kOpposite, opposite));
  }
  // Outside the loop, where a list with a loop of its own would otherwise be made for each item.
  const Ref members = is_fixed(b) || is_patch(b) ? b : bag(b);
  return filter(a, [&](Ref value) {
    const Ref found = contains(members, value);
    return opposite ? negation(found) : found;
  });
}

Ref Lowerer::merge(Ref containers) {
  if (needs_unrolling(types, containers)) {
    Ref all =
        terms.constant(is_set(containers) ? lang::Value::empty_set() : lang::Value::empty_tuple());
    for (const Ref inner : items(containers)) {
      charge_reading(inner, 32);
      all = combine(all, inner);
    }
    return all;
  }
  const bool gives_set = is_set(containers);
  Ref outer = bag(containers);
  const Ref inner = outer->parts[0];
  if (gives_set && is_patch(inner)) {
    return make(
        inner->shape,
        line(Opcode::kUnionAll, outer->reg).with(tape::kColored, inner->shape == Shape::kObject));
  }
  const bool is_guarded = !gives_set && watches_order_of(inner);
  if (inner->shape != Shape::kList || is_guarded) {
    outer = map(outer, [&](Ref value) {
      if (is_guarded) guard_order(value);
      return list(value);
    });
  }
  return terms.list(outer->parts[0]->parts[0], code.value(line(Opcode::kFlatten, outer->reg)),
                    gives_set, gives_set);
}

Ref Lowerer::filter(Ref container, const Body& condition) {
  if (is_empty(container)) return container;
  if (container->shape == Shape::kObject) return keep_cells(container, condition);
  const Ref all = list(container);
  const Ref flags = map(all, [&](Ref value) { return truth(condition(value)); });
  const Ref kept = terms.list(all->parts[0],
                              code.value(line(Opcode::kFilter, all->reg, flags->reg)), all->is_set);
  return is_patch(container) ? patch(kept) : kept;
}

Ref Lowerer::apply(Ref container, const Body& body) {
  if (needs_unrolling(types, container)) {
    Refs results;
    for (const Ref value : items(container)) results.push_back(body(value));
    for (const Ref result : results) charge_reading(result, 2);
    return is_set(container) ? set(results) : tuple(results);
  }
  const Ref results = map(list(container), body);
  return terms.list(results->parts[0], results->reg, is_set(container), is_set(container));
}

Ref Lowerer::zip(Ref a, Ref b) {
  if (needs_unrolling(types, a) && needs_unrolling(types, b)) {
    const Refs left = items(a);
    const Refs right = items(b);
    Refs pairs;
    for (std::size_t n = 0; n < std::min(left.size(), right.size()); ++n) {
      pairs.push_back(tuple({left[n], right[n]}));
    }
    return tuple(pairs);
  }
  const Ref left = list(a);
  const Ref right = list(b);
  const Register lengths[] = {size(left), size(right)};
  const Register is_shorter = code.value(line(Opcode::kLess, lengths[0], lengths[1]));
  const Ref length =
      make(Shape::kInteger, line(Opcode::kSelect, is_shorter, lengths[0], lengths[1]));
  return map(on_containers(Op::kInterval, {number(0), length, number(1)}), [&](Ref position) {
    return tuple({item(left, position, {}), item(right, position, {})});
  });
}

Ref Lowerer::product(Ref a, Ref b) {
  if (holds_functions(types, a) && holds_functions(types, b) &&
      items(a).size() * items(b).size() <= kMostUnrolledFunctions) {
    Refs pairs;
    for (const Ref first : items(a)) {
      for (const Ref second : items(b)) pairs.push_back(tuple({first, second}));
    }
    if (const Ref known = fixed_set(pairs)) return known;
  }
  const Ref left = list(a);
  const Ref right = list(b);
  const Ref rows = map(left, [&](Ref first) {
    return map(right, [&](Ref second) { return tuple({first, second}); });
  });
  const Ref type = rows->parts[0]->parts[0];
  // The pairs of two sets come out in order, unless they have the form of cells.
  const bool in_order = is_set(a) && is_set(b) && is_container(left->parts[0]);
  return terms.list(type, code.value(line(Opcode::kFlatten, rows->reg)), true, !in_order);
}

}  // namespace arcbatt::engine::lowering
