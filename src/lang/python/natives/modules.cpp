// The parts of Python's standard library that cannot be written in library.py.in.

#include <algorithm>
#include <cmath>

#include "lang/python/natives/table.hpp"

namespace arcbatt::lang::python {
namespace {

template <Dict::Flavour kFlavour>
Value flavoured_dict(Vm& vm, const Call& c) {
  constexpr bool kHasFactory = kFlavour == Dict::Flavour::kDefault;
  Dict& dict = vm.make<Dict>({.flavour = kFlavour});
  if (kHasFactory && c[0].is_something()) {
    require(c[0].is_function());
    dict.factory = c[0];
  }
  for (const Value source : {c[kHasFactory ? 1 : 0], c.option(0)}) {
    if (!source.is_something()) continue;
    kFlavour == Dict::Flavour::kCounter ? tally(vm, dict, source) : update(vm, dict, source);
  }
  return value_of(dict);
}

/// A function's result, where Python would not raise "math domain error".
Value in_domain(double result) {
  require(!std::isnan(result), Reason::kValueError);
  return Value::real(result);
}

double positive(Value number) {
  require(real_of(number) > 0, Reason::kValueError);
  return number.real();
}

Value whole(Value number, double rounded) {
  return number.is_integer() ? Value::integer(number.number()) : truncated(rounded);
}

constexpr auto kModuleNatives = std::to_array<Native>({
    {"collections.Counter(iterable=, **)", flavoured_dict<Dict::Flavour::kCounter>},
    {"collections.OrderedDict(source=, **)", flavoured_dict<Dict::Flavour::kOrdered>},
    {"collections.defaultdict(factory=, source=, **)", flavoured_dict<Dict::Flavour::kDefault>},
    {"collections.deque(/, iterable=, maxlen=)",
     [](Vm& vm, const Call& c) {
       List& deque = vm.make<List>();
       if (c[1].is_something()) {
         require(integer_of(c[1]) >= 0, Reason::kValueError);
         deque.most = static_cast<std::int32_t>(std::min<std::int64_t>(c[1].number(), 1 << 30));
       }
       if (c[0].is_given()) extend(vm, deque, c[0]);
       return value_of(deque, Tag::kDeque);
     }},
    {"collections.namedtuple(/, typename, field_names, defaults=)",
     [](Vm& vm, const Call& c) { return make_record_class(vm, c[0], c[1], c[2]); }},
    {"functools._key(compare, item)", [](Vm& vm, const Call& c) { return with_parts(vm, Tag::kKey, c.args); }},
    {"math.atan(x)", [](Vm&, const Call& c) { return Value::real(std::atan(real_of(c[0]))); }},
    {"math.atan2(y, x)", [](Vm&, const Call& c) { return Value::real(std::atan2(real_of(c[0]), real_of(c[1]))); }},
    {"math.ceil(x)", [](Vm&, const Call& c) { return whole(c[0], std::ceil(real_of(c[0]))); }},
    {"math.copysign(x, y)",
     [](Vm&, const Call& c) { return Value::real(std::copysign(real_of(c[0]), real_of(c[1]))); }},
    {"math.cos(x)", [](Vm&, const Call& c) { return in_domain(std::cos(real_of(c[0]))); }},
    {"math.exp(x)", [](Vm&, const Call& c) { return Value::real(std::exp(real_of(c[0]))); }},
    {"math.floor(x)", [](Vm&, const Call& c) { return whole(c[0], std::floor(real_of(c[0]))); }},
    {"math.hypot(*)",
     [](Vm& vm, const Call& c) {
       vm.charge(c.args.size());
       long double squares = 0;  // So that equal distances come out equal.
       for (const Value side : c.args) squares += real_of(side) * static_cast<long double>(side.real());
       return Value::real(static_cast<double>(std::sqrt(squares)));
     }},
    {"math.log(x, base=)",
     [](Vm& vm, const Call& c) {
       const Value natural = Value::real(std::log(positive(c[0])));
       if (!c[1].is_given()) return natural;
       return binary(vm, Operator::kDivide, natural, Value::real(std::log(positive(c[1]))));
     }},
    {"math.log10(x)", [](Vm&, const Call& c) { return Value::real(std::log10(positive(c[0]))); }},
    {"math.log2(x)", [](Vm&, const Call& c) { return Value::real(std::log2(positive(c[0]))); }},
    {"math.sin(x)", [](Vm&, const Call& c) { return in_domain(std::sin(real_of(c[0]))); }},
    {"math.sqrt(x)", [](Vm&, const Call& c) { return in_domain(std::sqrt(real_of(c[0]))); }},
    {"math.tan(x)", [](Vm&, const Call& c) { return in_domain(std::tan(real_of(c[0]))); }},
    {"math.trunc(x)", [](Vm&, const Call& c) { return whole(c[0], real_of(c[0])); }},
    {"sys.setrecursionlimit(limit)",
     [](Vm& vm, const Call& c) {
       vm.most_calls = static_cast<int>(std::clamp<std::int64_t>(integer_of(c[0]), 1, Vm::kMostDepth));
       return Value::none();
     }},
});

}  // namespace

std::span<const Native> module_natives() { return kModuleNatives; }

}  // namespace arcbatt::lang::python
