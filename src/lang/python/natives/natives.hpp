#pragma once

#include <optional>
#include <string_view>

#include "lang/python/runtime/vm.hpp"

// The functions and methods that are written in C++.

namespace arcbatt::lang::python {

// For the compiler.

/// By a name such as `len`, `math.inf`, `dict.fromkeys` or `KeyError`.
std::optional<Value> find_native(std::string_view name);
/// A number for `method_of`, if any type has a method of this name.
std::optional<std::int32_t> find_method(std::string_view name);
/// Whether `attribute_of` knows the name, other than as a method or a named tuple's field.
bool is_data_attribute(std::string_view name);

// For the interpreter.

Value call_native(Vm& vm, Value native, Values args, Values names);
/// For `Vm::direct_routes`. Unless they are `open`, every call has to go by `call_primitive`.
const DirectRoute* direct_routes(bool open);
Value call_primitive(Vm& vm, PrimitiveId id, Values args, Values names);
/// Calls a plain function on the plain forms of `args`.
Value call_lowered(Vm& vm, Plain function, Values args);
Value method_of(Value self, std::int32_t method);
Value attribute_of(Vm& vm, Value self, std::string_view name);
Value make_record(Vm& vm, Value record_class, Values args, Values names);
Value type_of(Value value);
bool is_instance(Vm& vm, Value value, Value classes);

}  // namespace arcbatt::lang::python
