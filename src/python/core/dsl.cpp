// Calls of the language's functions on Python's own values.

#include "python/core/dsl.hpp"

#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>

#include <algorithm>
#include <array>
#include <vector>

#include "lang/builders.hpp"
#include "lang/primitives.hpp"

namespace arcbatt::python {
namespace {

namespace nb = nanobind;
using lang::Value;

/// Python has no budgets, but a container must still fit its 32 bits.
constexpr lang::Limits kNoLimits{std::uint64_t{1} << 61, std::uint64_t{4} << 30};
/// By `lang::Closure`.
constexpr std::array kMakers = {"", "compose", "fork", "lbind", "rbind", "power"};

/// One call from Python. `bridge` is the module `arcbatt._functions`.
class DslCall {
 public:
  DslCall(nb::handle bridge, bool is_dialect)
      : bridge_(bridge), function_type_(bridge.attr("Function")) {
    machine_.start(is_dialect ? lang::Language::kDialect : lang::Language::kArcDsl, kNoLimits);
    machine_.call_script = [this](std::int64_t number, lang::Arguments arguments) {
      nb::list given;
      for (const Value argument : arguments) given.append(to_python(argument));
      const nb::object callable = callables_[number];
      return to_value(callable(*given));
    };
  }

  nb::object run(nb::handle function, const nb::tuple& arguments, void (*tick)()) {
    machine_.tick = [tick] {
      tick();
      return true;
    };
    std::vector<Value> values;
    for (const nb::handle argument : arguments) values.push_back(to_value(argument));
    const Value result = machine_.call(to_value(function), values);
    if (!machine_.failed()) return to_python(result);
    const lang::Failure failure = machine_.failure();
    const std::string name(lang::primitives()[failure.primitive].name);
    const std::string text =
        name + (name.empty() ? "" : ": ") + std::string(lang::reason_text(failure.reason));
    PyErr_SetString(nb::object(bridge_.attr("Failure")).ptr(), text.c_str());
    throw nb::python_error();
  }

  nb::object to_python(Value value) {
    if (value.is_none()) return nb::none();
    if (value.is_boolean()) return nb::bool_(value.is_true());
    if (value.is_integer()) return nb::int_(value.number());
    if (value.is_function()) return function_to_python(value);
    nb::list items;
    for (const Value item : value) items.append(to_python(item));
    if (value.is_tuple()) return nb::tuple(items);
    PyObject* const set = PyFrozenSet_New(items.ptr());
    if (set == nullptr) throw nb::python_error();
    return nb::steal(set);
  }

 private:
  nb::object function_to_python(Value value) {
    const lang::Closure kind = value.closure_kind();
    if (kind == lang::Closure::kScript) return callables_[value.items()[0].number()];
    if (kind == lang::Closure::kPrimitive) {
      return bridge_.attr("primitive")(value.primitive_id());
    }
    nb::list parts;
    for (const Value part : value.items()) parts.append(to_python(part));
    const Value maker = lang::primitives().names().at(kMakers.at(static_cast<std::size_t>(kind)));
    return function_type_(maker.primitive_id(), nb::tuple(parts));
  }

  Value to_value(nb::handle object, int depth = 0) {
    PyObject* const raw = object.ptr();
    if (PyBool_Check(raw)) return Value::boolean(raw == Py_True);
    if (PyLong_Check(raw)) {
      const std::int64_t number = PyLong_AsLongLong(raw);
      if (number == -1 && PyErr_Occurred() != nullptr) throw nb::python_error();
      return Value::integer(number);
    }
    if (object.is_none()) return {};
    if (depth >= lang::kMaxNesting) return machine_.fail(lang::Reason::kNestingLimit);
    const bool is_set = PyAnySet_Check(raw);
    if (is_set || PyTuple_Check(raw) || PyList_Check(raw)) {
      lang::ItemBuilder items(machine_);
      for (const nb::handle item : object) {
        if (!items.add(to_value(item, depth + 1))) break;
      }
      return is_set ? items.set() : items.tuple();
    }
    if (nb::isinstance(object, function_type_)) {
      const Value maker = Value::primitive(nb::cast<lang::PrimitiveId>(object.attr("_primitive")));
      std::vector<Value> parts;
      for (const nb::handle part : nb::object(object.attr("_parts"))) {
        parts.push_back(to_value(part, depth + 1));
      }
      return parts.empty() ? maker : machine_.call(maker, parts);
    }
    if (PyCallable_Check(raw) == 0) return to_value(bridge_.attr("plain")(object), depth + 1);
    const std::array number{Value::integer(std::ssize(callables_))};
    callables_.push_back(nb::borrow(object));
    return lang::make_closure(machine_, lang::Closure::kScript,
                              nb::cast<int>(bridge_.attr("arity")(object)), number);
  }

  nb::handle bridge_;
  nb::object function_type_;
  lang::Machine machine_;
  std::vector<nb::object> callables_;
};

/// By ID, the name, the parameters' names and the help.
nb::list list_primitives() {
  nb::list all;
  for (std::size_t id = 0; id < lang::primitives().size(); ++id) {
    const lang::Primitive& primitive = lang::primitives()[static_cast<lang::PrimitiveId>(id)];
    nb::list parameters;
    for (const lang::Parameter& parameter : primitive.parameters) parameters.append(parameter.name);
    all.append(nb::make_tuple(primitive.name, parameters, primitive.help));
  }
  return all;
}

nb::dict list_names(nb::handle bridge) {
  DslCall call(bridge, false);
  nb::dict names;
  for (const auto& [name, value] : lang::primitives().names()) {
    if (!name.starts_with('_')) names[nb::cast(name)] = call.to_python(value);
  }
  return names;
}

}  // namespace

void bind_dsl(nb::module_& module, void (*tick)()) {
  module.def("primitives", list_primitives);
  module.def("names", list_names);
  module.def("call", [tick](nb::handle bridge, nb::handle function, const nb::tuple& arguments,
                            bool is_dialect) {
    return DslCall(bridge, is_dialect).run(function, arguments, tick);
  });
}

}  // namespace arcbatt::python
