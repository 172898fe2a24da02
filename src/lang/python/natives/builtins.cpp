// Python's built-in functions.

#include <algorithm>
#include <charconv>
#include <cmath>

#include "lang/python/natives/table.hpp"
#include "lang/python/runtime/sets.hpp"

namespace arcbatt::lang::python {
namespace {

using Kinds = Iterator::Kind;

template <class Number, class... Base>
Number parsed(std::string_view text, Base... base) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t\n+"), text.size()));
  text = text.substr(0, text.find_last_not_of(" \t\n") + 1);
  Number number = 0;
  const auto [end, error] =
      std::from_chars(text.data(), text.data() + text.size(), number, base...);
  require(error != std::errc::result_out_of_range, Reason::kOverflow);
  require(error == std::errc() && end == text.data() + text.size(), Reason::kValueError);
  return number;
}

Value to_integer(Vm& vm, const Call& c) {
  if (c[0].is(Tag::kStr)) {
    vm.charge(c[0].size());
    const std::int64_t base = integer_of(given_or(c[1], Value::integer(10)));
    require(base >= 2 && base <= 36, Reason::kValueError);
    return Value::integer(parsed<std::int64_t>(c[0].text(), static_cast<int>(base)));
  }
  if (c[0].is(Tag::kFloat)) return truncated(c[0].real());
  return Value::integer(integer_of(given_or(c[0], Value::integer(0))));
}

Value rounded(Vm& vm, const Call& c) {
  if (!c[1].is_something()) {
    return c[0].is_integer() ? Value::integer(c[0].number())
                             : truncated(std::nearbyint(real_of(c[0])));
  }
  require(integer_of(c[1]) >= 0, Reason::kUnsupported);
  if (c[0].is_integer()) return Value::integer(c[0].number());
  // By the decimal digits, as the nearest float may lie on either side of a half.
  return Value::real(
      parsed<double>(formatted(vm, c[0], "." + std::to_string(c[1].number()) + "f")));
}

template <bool kLargest>
Value extreme_of(Vm& vm, const Call& c) {
  if (c.args.size() == 2 && c.options.empty()) {
    return (kLargest ? less(vm, c[0], c[1]) : less(vm, c[1], c[0])) ? c[1] : c[0];
  }
  require(c.args.size() == 1 || !c.option(1).is_given());
  const Value items =
      c.args.size() == 1 ? c[0] : Value::of(Tag::kTuple, c.args.data(), c.args.size());
  return required(given_or(best_of(vm, items, c.option(0), kLargest), c.option(1)), Reason::kEmpty);
}

Value modular_power(Vm& vm, const Call& c) {
  if (!c[2].is_something()) return binary(vm, Operator::kPower, c[0], c[1]);
  require(integer_of(c[1]) >= 0, Reason::kUnsupported);
  const auto times = [&](Value a, Value b) {
    return binary(vm, Operator::kModulo, binary(vm, Operator::kMultiply, a, b), c[2]);
  };
  Value power = times(Value::integer(1), Value::integer(1));
  Value square = c[0];
  for (std::int64_t rest = c[1].number(); rest != 0; rest /= 2, square = times(square, square)) {
    if (rest % 2 != 0) power = times(power, square);
  }
  return power;
}

/// A number that is the same on every run, unlike an address.
Value identity_of(Vm& vm, const Call& c) {
  if (!vm.identities.is_given()) vm.identities = value_of(vm.make<Dict>());
  Dict& known = vm.identities.as<Dict>();
  const std::array key{Value::integer(c[0].number()), Value::integer(c[0].size()),
                       Value::integer(c[0].extra()), Value::integer(c[0].tag())};
  return entry_of(vm, known, tuple_of(vm, key), Value::integer(known.used + 1)).value;
}

Value to_set(Vm& vm, Value iterable, Tag tag) {
  if (tag == Tag::kFrozenset && iterable.is(tag)) return iterable;
  return value_of(set_of(vm, given_or(iterable, Value::empty_tuple())), tag);
}

constexpr auto kBuiltins = std::to_array<Native>({
    {"abs(x)",
     [](Vm&, const Call& c) {
       if (c[0].is(Tag::kFloat)) return Value::real(std::abs(c[0].real()));
       return unary(integer_of(c[0]) < 0 ? Sign::kMinus : Sign::kPlus, c[0]);
     }},
    {"all(iterable)",
     [](Vm& vm, const Call& c) {
       return Value::boolean(!any_item(vm, c[0], [](Value item) { return !is_true(item); }));
     }},
    {"any(iterable)", [](Vm& vm, const Call& c) { return Value::boolean(any_item(vm, c[0], is_true)); }},
    {"bin(x)",
     [](Vm& vm, const Call& c) {
       std::string digits = formatted(vm, c[0], "b");
       return string_of(vm, digits.insert(digits.starts_with('-') ? 1 : 0, "0b"));
     }},
    {"bool(x=)", [](Vm&, const Call& c) { return Value::boolean(is_true(c[0])); }},
    {"callable(x)", [](Vm&, const Call& c) { return Value::boolean(c[0].is_function()); }},
    {"chr(i)",
     [](Vm& vm, const Call& c) {
       require(integer_of(c[0]) >= 0 && c[0].number() < 128, Reason::kUnsupported);
       return string_of(vm, std::string(1, static_cast<char>(c[0].number())));
     }},
    {"dict(source=, **)",
     [](Vm& vm, const Call& c) {
       Dict& dict = vm.make<Dict>();
       for (const Value source : {c[0], c.option(0)}) {
         if (source.is_given()) update(vm, dict, source);
       }
       return value_of(dict);
     }},
    {"divmod(a, b)",
     [](Vm& vm, const Call& c) {
       return pair_of(vm, binary(vm, Operator::kFloorDivide, c[0], c[1]),
                      binary(vm, Operator::kModulo, c[0], c[1]));
     }},
    {"enumerate(/, iterable, start=)",
     [](Vm& vm, const Call& c) {
       const Value start = Value::integer(integer_of(given_or(c[1], Value::integer(0))));
       return iterator_of(vm, Kinds::kEnumerate, c.args.first(1), start);
     }},
    {"float(x=)",
     [](Vm& vm, const Call& c) {
       if (!c[0].is(Tag::kStr)) return Value::real(real_of(given_or(c[0], Value::integer(0))));
       vm.charge(c[0].size());
       return Value::real(parsed<double>(c[0].text()));
     }},
    {"format(value, specification=)",
     [](Vm& vm, const Call& c) {
       return string_of(vm, formatted(vm, c[0], c[1].is_given() ? text_of(vm, c[1], false) : ""));
     }},
    {"frozenset(iterable=)", [](Vm& vm, const Call& c) { return to_set(vm, c[0], Tag::kFrozenset); }},
    {"hash(x)", [](Vm& vm, const Call& c) { return Value::integer(hash_of(vm, c[0])); }},
    {"id(x)", identity_of},
    {"int(x=, /, base=)", to_integer},
    {"isinstance(x, classes)", [](Vm& vm, const Call& c) { return Value::boolean(is_instance(vm, c[0], c[1])); }},
    {"iter(iterable)",
     [](Vm& vm, const Call& c) {
       return c[0].is(Tag::kIterator) ? c[0] : iterator_of(vm, Kinds::kForward, c.args);
     }},
    {"len(x)", [](Vm&, const Call& c) { return Value::integer(length_of(c[0])); }},
    {"list(iterable=)",
     [](Vm& vm, const Call& c) { return value_of(c[0].is_given() ? list_of(vm, c[0]) : vm.make<List>()); }},
    {"map(function, iterable, *)",
     [](Vm& vm, const Call& c) { return iterator_of(vm, Kinds::kMap, c.args.subspan(1), c[0]); }},
    {"max(x, *, key=, default=)", extreme_of<true>},
    {"min(x, *, key=, default=)", extreme_of<false>},
    {"next(iterator, default=)",
     [](Vm& vm, const Call& c) {
       require(c[0].is(Tag::kIterator));
       Value item;
       std::uint64_t unused = 0;
       return advance(vm, c[0], unused, item) ? item : required(c[1], Reason::kStopIteration);
     }},
    {"object()", [](Vm& vm, const Call&) { return Value::of(Tag::kBox, &vm.make<Value>()); }},
    {"ord(c)",
     [](Vm&, const Call& c) {
       require(c[0].is(Tag::kStr) && length_of(c[0]) == 1);
       return Value::integer(static_cast<unsigned char>(c[0].text()[0]));
     }},
    {"pow(/, base, exp, mod=)", modular_power},
    {"print(*, sep=, end=, flush=, file=)", [](Vm&, const Call&) { return Value::none(); }},
    {"range(start, stop=, step=)",
     [](Vm&, const Call& c) {
       if (c.args.size() == 1) return range_of(0, integer_of(c[0]), 1);
       return range_of(integer_of(c[0]), integer_of(c[1]), c[2].is_given() ? integer_of(c[2]) : 1);
     }},
    {"repr(x)", [](Vm& vm, const Call& c) { return string_of(vm, text_of(vm, c[0], true)); }},
    {"reversed(sequence)",
     [](Vm& vm, const Call& c) {
       require(c[0].is_sequence() || c[0].is(Tag::kDict, Tag::kView));
       const Value sequence = c[0].is_sequence() ? c[0] : tuple_of(vm, c[0]);
       return iterator_of(vm, Kinds::kBackward, {&sequence, 1});
     }},
    {"round(/, number, ndigits=)", rounded},
    {"set(iterable=)", [](Vm& vm, const Call& c) { return to_set(vm, c[0], Tag::kSet); }},
    {"slice(start, stop=, step=)",
     [](Vm& vm, const Call& c) {
       const Value none = Value::none();
       const std::array parts{c[1].is_given() ? c[0] : none, given_or(c[1], c[0]), given_or(c[2], none)};
       return with_parts(vm, Tag::kSlice, parts);
     }},
    {"sorted(iterable, *, key=, reverse=)",
     [](Vm& vm, const Call& c) {
       require(c.args.size() == 1, Reason::kArity);
       List& list = list_of(vm, c[0]);
       sort(vm, list, c.option(0), is_true(c.option(1)));
       return value_of(list);
     }},
    {"str(x=)",
     [](Vm& vm, const Call& c) { return string_of(vm, c[0].is_given() ? text_of(vm, c[0], false) : ""); }},
    {"sum(iterable, /, start=)",
     [](Vm& vm, const Call& c) {
       Value total = given_or(c[1], Value::integer(0));
       for_each(vm, c[0], [&](Value item) { total = binary(vm, Operator::kAdd, total, item); });
       return total;
     }},
    {"tuple(iterable=)", [](Vm& vm, const Call& c) { return tuple_of(vm, given_or(c[0], Value::empty_tuple())); }},
    {"type(x)", [](Vm&, const Call& c) { return type_of(c[0]); }},
    {"types.NoneType()", [](Vm&, const Call&) { return Value::none(); }},
    {"zip(*, strict=)",
     [](Vm& vm, const Call& c) {
       const Value zipped = iterator_of(vm, Kinds::kZip, c.args);
       zipped.as<Iterator>().is_strict = is_true(c.option(0));
       return zipped;
     }},
});

}  // namespace

std::span<const Native> builtin_natives() { return kBuiltins; }

}  // namespace arcbatt::lang::python
