// Types as values: the built-in ones, exceptions and named tuples.

#include <algorithm>
#include <array>
#include <limits>

#include "lang/python/natives/table.hpp"

namespace arcbatt::lang::python {
namespace {

struct ErrorClass {
  std::string_view name;
  std::string_view base;
};

constexpr auto kErrorClasses = std::to_array<ErrorClass>({
    {"", ""},
    {"BaseException", ""},
    {"Exception", "BaseException"},
    {"ArithmeticError", "Exception"},
    {"AssertionError", "Exception"},
    {"AttributeError", "Exception"},
    {"ImportError", "Exception"},
    {"IndexError", "LookupError"},
    {"KeyError", "LookupError"},
    {"LookupError", "Exception"},
    {"MemoryError", "Exception"},
    {"ModuleNotFoundError", "ImportError"},
    {"NameError", "Exception"},
    {"NotImplementedError", "RuntimeError"},
    {"OverflowError", "ArithmeticError"},
    {"RecursionError", "RuntimeError"},
    {"RuntimeError", "Exception"},
    {"StopIteration", "Exception"},
    {"TypeError", "Exception"},
    {"UnboundLocalError", "NameError"},
    {"ValueError", "Exception"},
    {"ZeroDivisionError", "ArithmeticError"},
});

std::size_t error_class_named(std::string_view name) {
  return std::ranges::find(kErrorClasses, name, &ErrorClass::name) - kErrorClasses.begin();
}

std::string_view error_name(Reason reason) {
  switch (reason) {
    case Reason::kEmpty:
    case Reason::kZeroStep:
    case Reason::kValueError: return "ValueError";
    case Reason::kNoMatch:
    case Reason::kStopIteration: return "StopIteration";
    case Reason::kOutOfRange: return "IndexError";
    case Reason::kZeroDivision: return "ZeroDivisionError";
    case Reason::kBadPower: return "RecursionError";
    case Reason::kKeyError: return "KeyError";
    case Reason::kAttributeError: return "AttributeError";
    case Reason::kNameError: return "NameError";
    case Reason::kAssertionError: return "AssertionError";
    case Reason::kChangedSize: return "RuntimeError";
    default: return "TypeError";
  }
}

std::size_t class_of(const Raised& raised) {
  return raised.error_class != 0 ? raised.error_class
                                 : error_class_named(error_name(raised.failure.reason));
}

Value error_class_value(std::size_t number) {
  return Value::word(Tag::kErrorClass, 0, 0, static_cast<int>(number));
}

/// By `Tag`, as far as `kDict`, and then by `Dict::Flavour`.
constexpr auto kTypeNames = std::to_array<std::string_view>({"object",
                                                             "types.NoneType",
                                                             "bool",
                                                             "int",
                                                             "float",
                                                             "tuple",
                                                             "tuple",
                                                             "tuple",
                                                             "tuple",
                                                             "tuple",
                                                             "tuple",
                                                             "list",
                                                             "collections.deque",
                                                             "range",
                                                             "str",
                                                             "set",
                                                             "frozenset",
                                                             "dict",
                                                             "collections.defaultdict",
                                                             "collections.Counter",
                                                             "collections.OrderedDict"});

Value type_by_tag(Tag tag, std::size_t flavour = 0) {
  static const auto types = [] {
    std::array<Value, kTypeNames.size()> all;
    std::ranges::transform(kTypeNames, all.begin(), [](std::string_view name) {
      return find_native(name).value_or(Value());
    });
    return all;
  }();
  return types[tag <= Tag::kDict ? static_cast<std::size_t>(tag) + flavour : 0];
}

bool is_record(Value value) { return value.is(Tag::kTuple) && value.extra() != 0; }

/// In the order of a slice's parts.
constexpr std::array<std::string_view, 3> kBounds = {"start", "stop", "step"};

}  // namespace

std::optional<Value> find_error_class(std::string_view name) {
  const std::size_t number = error_class_named(name);
  if (number == 0 || number == kErrorClasses.size()) return std::nullopt;
  return error_class_value(number);
}

Value type_of(Value value) {
  if (is_record(value)) return Value::word(Tag::kRecordClass, 0, 0, value.extra());
  if (value.is(Tag::kError)) return error_class_value(class_of(value.as<Raised>()));
  return type_by_tag(value.tag(),
                     value.is(Tag::kDict) ? static_cast<std::size_t>(value.as<Dict>().flavour) : 0);
}

bool is_instance(Vm& vm, Value value, Value classes) {
  if (classes.is_tuple()) {
    const Nesting nesting(vm);
    return any_item(vm, classes, [&](Value one) { return is_instance(vm, value, one); });
  }
  if (classes.is(Tag::kErrorClass) && value.is(Tag::kError)) {
    std::size_t at = class_of(value.as<Raised>());
    while (at != 0 && at != classes.extra()) at = error_class_named(kErrorClasses[at].base);
    return at != 0;
  }
  require(classes.is(Tag::kNative) || classes.is(Tag::kErrorClass, Tag::kRecordClass));
  return classes.is_same(type_of(value)) || classes.is_same(type_by_tag(Tag::kUnbound)) ||
         classes.is_same(type_by_tag(value.is_integer() ? Tag::kInt : value.tag()));
}

Value make_record_class(Vm& vm, Value name, Value fields, Value defaults) {
  require(vm.records.size() < std::numeric_limits<std::uint16_t>::max(), Reason::kUnsupported);
  if (fields.is(Tag::kStr)) {
    std::string words(fields.text());
    std::ranges::replace(words, ',', ' ');
    fields = call(vm, attribute_of(vm, string_of(vm, words), "split"), Values());
  }
  const std::array parts{name, tuple_of(vm, fields),
                         defaults.is_something() ? tuple_of(vm, defaults) : Value::empty_tuple()};
  for_each(vm, parts[1], [](Value field) { require(field.is(Tag::kStr)); });
  require(parts[2].size() <= parts[1].size());
  vm.records.push_back(with_parts(vm, Tag::kTuple, parts));
  return Value::word(Tag::kRecordClass, 0, 0, static_cast<int>(vm.records.size()));
}

Value fields_of(Vm& vm, Value record) {
  require(is_record(record) || record.is(Tag::kRecordClass), Reason::kAttributeError);
  return vm.records[record.extra() - 1][1];
}

Value make_record(Vm& vm, Value record_class, Values args, Values names) {
  const Values fields = fields_of(vm, record_class).parts();
  const Value defaults = vm.records[record_class.extra() - 1][2];
  const std::size_t positional = args.size() - names.size();
  require(positional <= fields.size(), Reason::kArity);
  const std::span<Value> items(vm.allocate<Value>(fields.size()), fields.size());
  std::size_t used = positional;
  for (std::size_t n = 0; n < items.size(); ++n) {
    vm.charge(kStepWork * (1 + names.size()));
    const std::size_t named =
        std::ranges::find(names, fields[n].text(), &Value::text) - names.begin();
    const bool is_named = n >= positional && named < names.size();
    require(n < positional || is_named || n + defaults.size() >= items.size(), Reason::kArity);
    items[n] = n < positional ? args[n]
               : is_named     ? args[positional + named]
                              : defaults[n + defaults.size() - items.size()];
    used += is_named ? 1 : 0;
  }
  require(used == args.size(), Reason::kArity);
  return Value::of(Tag::kTuple, items.data(), items.size(), record_class.extra());
}

bool is_data_attribute(std::string_view name) {
  return name == "_fields" || std::ranges::count(kBounds, name) != 0;
}

Value attribute_of(Vm& vm, Value self, std::string_view name) {
  if (name == "_fields") return fields_of(vm, self);
  if (is_record(self)) {
    const Values fields = fields_of(vm, self).parts();
    vm.charge(2 * fields.size());
    const std::size_t n = std::ranges::find(fields, name, &Value::text) - fields.begin();
    if (n < fields.size()) return self[n];
  }
  if (const std::size_t n = std::ranges::find(kBounds, name) - kBounds.begin();
      n < kBounds.size()) {
    if (self.is(Tag::kSlice)) return self.parts()[n];
    require(self.is(Tag::kRange), Reason::kAttributeError);
    // A range keeps its length, and not where it was told to stop.
    require(n != 1 || (std::abs(self.j()) == 1 && self.size() != 0), Reason::kUnsupported);
    const auto length = static_cast<std::int64_t>(length_of(self));
    return Value::integer(n == 0 ? self.i() : n == 1 ? self.i() + length * self.j() : self.j());
  }
  const std::optional<std::int32_t> method = find_method(name);
  if (!method) raise(Reason::kAttributeError);
  return bound(vm, Binder::kMethod, {method_of(self, *method), self});
}

}  // namespace arcbatt::lang::python
