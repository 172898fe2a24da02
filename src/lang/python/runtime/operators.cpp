#include <cmath>

#include "lang/plain/patch_view.hpp"
#include "lang/python/runtime/sets.hpp"

namespace arcbatt::lang::python {
namespace {

using plain::Wide;

Value checked(Wide number) {
  require(number == static_cast<std::int64_t>(number), Reason::kOverflow);
  return Value::integer(number);
}

Value on_reals(Operator which, double a, double b) {
  switch (which) {
    case Operator::kAdd: return Value::real(a + b);
    case Operator::kSubtract: return Value::real(a - b);
    case Operator::kMultiply: return Value::real(a * b);
    case Operator::kDivide: require(b != 0, Reason::kZeroDivision); return Value::real(a / b);
    case Operator::kFloorDivide:
    case Operator::kModulo: {
      require(b != 0, Reason::kZeroDivision);
      const double rest = std::fmod(a, b);
      const bool wraps = rest != 0 && (rest < 0) != (b < 0);
      if (which == Operator::kModulo) {
        return Value::real(rest == 0 ? std::copysign(0.0, b) : wraps ? rest + b : rest);
      }
      const double whole = std::round((a - rest) / b) - (wraps ? 1 : 0);
      return Value::real(whole == 0 ? std::copysign(0.0, a / b) : whole);
    }
    case Operator::kPower: {
      require(a != 0 || b >= 0, Reason::kZeroDivision);
      const double power = std::pow(a, b);
      // Complex, or too large.
      require(std::isfinite(power) || !std::isfinite(a + b), Reason::kUnsupported);
      return Value::real(power);
    }
    default: raise(Reason::kTypeError);
  }
}

Value integer_power(std::int64_t base, std::int64_t exponent) {
  if (exponent < 0) {
    return on_reals(Operator::kPower, static_cast<double>(base), static_cast<double>(exponent));
  }
  if (exponent > 64) exponent = 64 + exponent % 2;  // All but 0, 1 and -1 overflow by then.
  Value power = Value::integer(1);
  for (; exponent > 0; --exponent) power = checked(Wide{power.number()} * base);
  return power;
}

Value on_integers(Operator which, Value left, Value right) {
  const std::int64_t a = left.number();
  const std::int64_t b = right.number();
  const Tag bits = left.is(Tag::kBool) && right.is(Tag::kBool) ? Tag::kBool : Tag::kInt;
  switch (which) {
    case Operator::kAdd: return checked(Wide{a} + b);
    case Operator::kSubtract: return checked(Wide{a} - b);
    case Operator::kMultiply: return checked(Wide{a} * b);
    case Operator::kDivide: return on_reals(which, left.real(), right.real());
    case Operator::kFloorDivide:
    case Operator::kModulo: {
      require(b != 0, Reason::kZeroDivision);
      if (b == -1) return checked(which == Operator::kModulo ? 0 : -Wide{a});
      const bool wraps = a % b != 0 && (a < 0) != (b < 0);
      return Value::integer(which == Operator::kModulo ? a % b + (wraps ? b : 0)
                                                       : a / b - (wraps ? 1 : 0));
    }
    case Operator::kPower: return integer_power(a, b);
    case Operator::kShiftLeft:
      require(b >= 0, Reason::kValueError);
      return checked(Wide{a} * (Wide{1} << std::min<std::int64_t>(b, 64)));
    case Operator::kShiftRight:
      require(b >= 0, Reason::kValueError);
      return Value::integer(a >> std::min<std::int64_t>(b, 63));
    case Operator::kAnd: return Value::word(bits, a & b);
    case Operator::kOr: return Value::word(bits, a | b);
    default: return Value::word(bits, a ^ b);
  }
}

/// Where one side is a dict's keys or items, the other may be any iterable.
Value on_views(Vm& vm, Operator which, Value a, Value b) {
  Set& result = new_set(vm);
  if (which == Operator::kAnd) {
    const bool asks_right = !a.is(Tag::kView) || (b.is(Tag::kView) && length_of(b) > length_of(a));
    if (asks_right) std::swap(a, b);
    if (b.is(Tag::kSet) && length_of(a) <= length_of(b)) std::swap(a, b);
    for_each(vm, b, [&](Value item) {
      if (contains(vm, a, item)) add(vm, result, item);
    });
  } else {
    const bool is_keys = a.is(Tag::kView) && View(a.extra()) == View::kKeys;
    update(vm, result, is_keys ? value_of(a.as<Dict>()) : a);
    update(vm, which, result, b);
  }
  return value_of(result, Tag::kSet);
}

Value on_containers(Vm& vm, Operator which, Value a, Value b, bool in_place) {
  if (a.is(Tag::kDict) && b.is(Tag::kDict)) {
    const Value result = combined(vm, which, a.as<Dict>(), b.as<Dict>());
    if (in_place) std::swap(a.as<Dict>(), result.as<Dict>());
    return in_place ? a : result;
  }
  if (a.is(Tag::kDict) && in_place && which == Operator::kOr) return update(vm, a.as<Dict>(), b), a;
  if (which == Operator::kAdd) {
    if (!in_place || !a.is_list()) return concatenated(vm, a, b);
    extend(vm, a.as<List>(), b);
    return a;
  }
  if (which == Operator::kMultiply) {
    if (a.is_integer()) return repeated(vm, b, a.number());
    const Value result = repeated(vm, a, integer_of(b));
    if (!in_place || !a.is_list()) return result;
    std::swap(a.as<List>(), result.as<List>());
    return a;
  }
  if (which == Operator::kModulo && a.is(Tag::kStr)) return interpolated(vm, a.text(), b);
  // A union of types, for `isinstance`.
  if (which == Operator::kOr && (a.is(Tag::kNative) || b.is(Tag::kNative)))
    return pair_of(vm, a, b);
  require(which == Operator::kSubtract || which >= Operator::kAnd);
  if (a.is(Tag::kView) || b.is(Tag::kView)) return on_views(vm, which, a, b);
  require(a.is_set() && b.is_set());
  if (!in_place || a.is(Tag::kFrozenset)) return set_algebra(vm, which, a, b);
  update(vm, which, a.as<Set>(), b);
  return a;
}

}  // namespace

Value binary(Vm& vm, Operator which, Value a, Value b, bool in_place) {
  if (a.is_integer() && b.is_integer()) return on_integers(which, a, b);
  if (a.is_number() && b.is_number()) return on_reals(which, a.real(), b.real());
  return on_containers(vm, which, a, b, in_place);
}

Value unary(Sign which, Value value) {
  if (which == Sign::kNot) return Value::boolean(!is_true(value));
  if (which == Sign::kInvert) return Value::integer(~integer_of(value));
  const int factor = which == Sign::kMinus ? -1 : 1;
  return value.is_integer() ? checked(Wide{value.number()} * factor)
                            : Value::real(real_of(value) * factor);
}

Value truncated(double number) {
  require(!std::isnan(number), Reason::kValueError);
  require(std::abs(number) < 0x1p63, Reason::kOverflow);
  return Value::integer(number);
}

}  // namespace arcbatt::lang::python
