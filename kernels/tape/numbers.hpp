#pragma once

#include "kernels/tape/state.hpp"

namespace arcbatt::kernels::tape {

ARCBATT_INLINE Word calculate(Operator op, Word a, Word b) {
  return op == Operator::kAdd ? a + b : op == Operator::kSubtract ? a - b : a * b;
}

/// `b` is not 0.
ARCBATT_INLINE int floor_divide(int a, int b) {
  return a / b - (a % b != 0 && (a < 0) != (b < 0) ? 1 : 0);
}

/// The `Operator` on two integers or, with `kOpposite`, on two pairs.
template <class L>
ARCBATT_INLINE Word Arithmetic(State<L>& state, const Call& call) {
  const auto op = static_cast<Operator>(call.variant);
  if (!call.has(kOpposite)) {
    const Word result = calculate(op, call.a, call.b);
    return within(result, kLargestInteger) ? result : state.leave();
  }
  const Word i = calculate(op, pair_of(call.a).i, pair_of(call.b).i);
  const Word j = calculate(op, pair_of(call.a).j, pair_of(call.b).j);
  if (!within(i, kLargestInteger) || !within(j, kLargestInteger)) return state.leave();
  return pair_word(static_cast<int>(i), static_cast<int>(j));
}

template <class L>
ARCBATT_INLINE Word Divide(State<L>& state, const Call& call) {
  if (call.b == 0) return state.fail(call);
  return floor_divide(static_cast<int>(call.a), static_cast<int>(call.b));
}

/// The `Function` of `a`.
template <class L>
ARCBATT_INLINE Word Unary(State<L>& /*state*/, const Call& call) {
  // The usual ones are chosen without a jump.
  const auto function = static_cast<Function>(call.variant);
  if (function <= Function::kPairJ) {
    return function == Function::kPairI ? pair_of(call.a).i : pair_of(call.a).j;
  }
  if (function == Function::kCellColor) return color_of_cell(call.a);
  switch (function) {
    case Function::kCellPlace: return pair_word(place_of_cell(call.a).i, place_of_cell(call.a).j);
    case Function::kSign: return call.a < 0 ? -1 : call.a > 0 ? 1 : 0;
    case Function::kEven: return ~call.a & 1;
    default: return list_of(call.a).size;
  }
}

template <class L>
ARCBATT_INLINE Word Less(State<L>& /*state*/, const Call& call) {
  return call.a < call.b ? 1 : 0;
}

/// Whether two integers, pairs or cells are equal.
template <class L>
ARCBATT_INLINE Word Same(State<L>& /*state*/, const Call& call) {
  return call.a == call.b ? 1 : 0;
}

template <class L>
ARCBATT_INLINE Word MakePair(State<L>& /*state*/, const Call& call) {
  return pair_word(static_cast<int>(call.a), static_cast<int>(call.b));
}

/// The cell at the pair `a`, of colour `b`.
template <class L>
ARCBATT_INLINE Word MakeCell(State<L>& state, const Call& call) {
  const Point place = pair_of(call.a);
  if (!within(place.j, kLargestInCell) || !within(call.b, kLargestInCell)) return state.leave();
  return cell_word(place.i, place.j, static_cast<int>(call.b));
}

}  // namespace arcbatt::kernels::tape
