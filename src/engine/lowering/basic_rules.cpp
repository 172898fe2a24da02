// Lowering literals, choices, arithmetic and closures.

#include <algorithm>

#include "engine/lowering/lowerer.hpp"
#include "lang/primitives.hpp"

namespace arcbatt::engine::lowering {

using lang::Closure;
using lang::Reason;

Ref Lowerer::on_basics(Op op, const Refs& args) {
  switch (op) {
    case Op::kMakeTuple: return tuple(args);
    case Op::kMakeSet: return set(args);
    case Op::kBranch: {
      const Ref condition = truth(args[0]);
      if (is_constant(condition)) return args[condition->constant.is_true() ? 1 : 2];
      return select(condition->reg, args[1], args[2]);
    }
    case Op::kBoth: return on_basics(Op::kBranch, {args[0], args[1], args[0]});
    case Op::kEither: return on_basics(Op::kBranch, {args[0], args[0], args[1]});
    case Op::kChoose: return choose(args[0], args[1], args[2]);
    case Op::kItem:
      refuse_unless(is_tuple(args[0]));
      return item(args[0], args[1], failure(Reason::kOutOfRange));
    case Op::kRequireTuple: refuse_unless(is_tuple(args[0])); return args[0];
    case Op::kRequireSet: refuse_unless(is_set(args[0])); return args[0];
    case Op::kRequireIndices:
    case Op::kRequireObject:
      refuse_unless(types.patch_shape(args[0]) ==
                    (op == Op::kRequireObject ? Shape::kObject : Shape::kIndices));
      return args[0];
    case Op::kAsElement: refuse_unless(is_set(args[0])); return args[0];
    case Op::kAdd:
    case Op::kSubtract:
    case Op::kMultiply:
    case Op::kDivide: return arithmetic(op, args[0], args[1]);
    case Op::kEven:
      return terms.in(Shape::kInteger, unary(tape::Function::kEven, integer(args[0])));
    case Op::kSign: {
      if (is_integer(args[0])) {
        return terms.in(Shape::kInteger, unary(tape::Function::kSign, integer(args[0])));
      }
      const Refs parts = items(terms.in(Shape::kPair, leading_pair(args[0])));
      return tuple({on_basics(op, {parts[0]}), on_basics(op, {parts[1]})});
    }
    case Op::kEquality: return equality(args[0], args[1]);
    case Op::kGreater: {
      const bool on_pairs = form_of(args[0]) == Shape::kPair && form_of(args[1]) == Shape::kPair;
      const Register larger = on_pairs ? pair(args[0]) : integer(args[0]);
      return make(Shape::kInteger,
                  line(Opcode::kLess, on_pairs ? pair(args[1]) : integer(args[1]), larger));
    }
    default: return nullptr;
  }
}

Ref Lowerer::arithmetic(Op op, Ref a, Ref b) {
  const bool on_pairs = !is_integer(a) || !is_integer(b);
  const auto widened = [&](Ref term) {
    return is_integer(term) ? tuple({term, term}) : terms.in(Shape::kPair, leading_pair(term));
  };
  if (on_pairs) {
    a = widened(a);
    b = widened(b);
  }
  if (op == Op::kDivide && on_pairs) {
    const Refs top = items(a);
    const Refs bottom = items(b);
    return tuple({arithmetic(op, top[0], bottom[0]), arithmetic(op, top[1], bottom[1])});
  }
  const Register left = on_pairs ? a->reg : integer(a);
  const Register right = on_pairs ? b->reg : integer(b);
  if (op == Op::kDivide) {
    const bool may_fail = !is_constant(b) || !b->constant.is_true();
    return make(Shape::kInteger,
                line(Opcode::kDivide, left, right)
                    .failing(failure(may_fail ? Reason::kZeroDivision : Reason::kNone)));
  }
  const auto which = op == Op::kAdd        ? tape::Operator::kAdd
                     : op == Op::kSubtract ? tape::Operator::kSubtract
                                           : tape::Operator::kMultiply;
  return make(on_pairs ? Shape::kPair : Shape::kInteger,
              line(Opcode::kArithmetic, left, right).as(which).with(tape::kOpposite, on_pairs));
}

Ref Lowerer::choose(Ref selector, Ref options, Ref otherwise) {
  Refs functions = items(options);
  const auto last = static_cast<std::int64_t>(functions.size());
  if (!is_integer(selector)) return otherwise;
  if (is_constant(selector)) {
    const std::int64_t position = selector->constant.number();
    return position >= 0 && position < last ? functions[position] : otherwise;
  }
  const Register listed = code.value(line(Opcode::kLess, selector->reg, code.constant(last)));
  const Register negative = code.value(line(Opcode::kLess, selector->reg, code.constant(0)));
  // A negative selector is also less than the count, so the two tests differ just where it is
  // valid.
  const Register invalid = code.value(line(Opcode::kSame, listed, negative));
  // A default of None has no type, so a selector that asks for it leaves the board.
  if (lang::primitives()[otherwise->constant.primitive_id()].hidden) {
    require(integer(negation(terms.in(Shape::kInteger, invalid))));
    return terms.make({Shape::kChoice, selector->reg, functions, false, true});
  }
  functions.push_back(otherwise);
  const Register position =
      code.value(line(Opcode::kSelect, invalid, code.constant(last), selector->reg));
  return terms.make({Shape::kChoice, position, functions, false, true});
}

Ref Lowerer::equality(Ref a, Ref b) {
  if (!types.may_be_equal(a, b)) return number(0);
  const Ref type = types.general(types.join(a, b));
  const Register left = store(coerce(a, type));
  const Register right = store(coerce(b, type));
  if (is_number_word(type)) return make(Shape::kInteger, line(Opcode::kSame, left, right));
  return make(
      Shape::kInteger,
      line(Opcode::kEqual, left, right).constants(static_cast<std::int32_t>(types.ordering(type))));
}

Ref Lowerer::negation(Ref term) { return equality(truth(term), number(0)); }

int Lowerer::arity(Ref function) {
  terms.spend();
  refuse_unless(is_function(function));
  if (is_constant(function)) return lang::arity_of(function->constant);
  if (function->shape == Shape::kClosure) return function->arity;
  const int first = arity(function->parts[0]);
  refuse_unless(
      std::ranges::all_of(function->parts, [&](Ref part) { return arity(part) == first; }),
      kMixedTypes);
  return first;
}

Ref Lowerer::on_functions(Op op, const Refs& args) {
  const auto closure = [&](Closure kind, int parameters) {
    return terms.make(
        {.shape = Shape::kClosure, .parts = args, .closure = kind, .arity = parameters});
  };
  const auto calling = [&](Ref function) {
    return [this, function](Ref value) { return call(function, {value}); };
  };
  switch (op) {
    case Op::kCompose: return closure(Closure::kCompose, 1);
    case Op::kFork: return closure(Closure::kFork, 1);
    case Op::kLeftBind: return closure(Closure::kLeftBound, lang::bound_arity(arity(args[0])));
    case Op::kRightBind: return closure(Closure::kRightBound, lang::bound_arity(arity(args[0])));
    case Op::kPower:
      refuse_unless(is_integer(args[1]));
      if (is_constant(args[1])) {
        refuse_unless(args[1]->constant.number() >= 1, kAlwaysFails);
        return args[1]->constant.number() == 1 ? args[0] : closure(Closure::kPower, 1);
      }
      refuse_unless(arity(args[0]) == 1);
      require(code.value(line(Opcode::kLess, code.constant(0), args[1]->reg)),
              failure(Reason::kBadPower));
      return closure(Closure::kPower, 1);
    case Op::kApply: return apply(args[1], calling(args[0]));
    case Op::kFilter: return filter(args[0], calling(args[1]));
    case Op::kExtract:
      if (watches_order_of(args[0])) return guarded_extract(args[0], calling(args[1]));
      return find(list(args[0]), calling(args[1]), unless_dialect(Reason::kNoMatch));
    default: return nullptr;
  }
}

}  // namespace arcbatt::engine::lowering
