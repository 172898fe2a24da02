#pragma once

#include <initializer_list>

#include "lang/python/runtime/vm.hpp"

namespace arcbatt::lang::python {

/// The last of `args` are passed by the strings in `names`.
Value call(Vm& vm, Value function, Values args, Values names = {});
/// For a caller that holds no value outside registers, which lets the callee collect.
Value call_directly(Vm& vm, Value function, Values args, Values names = {});
Value call(Vm& vm, Value function, Value argument);
inline Value call(Vm& vm, Value function, Value a, Value b) {
  const std::array both{a, b};
  return call(vm, function, both);
}

/// What a `Tag::kBound` does with its parts.
enum class Binder : std::uint8_t {
  kChain,    ///< Functions, applied from the last to the first.
  kFork,     ///< As arc-dsl's.
  kMatcher,  ///< A function, and the value to compare its result with.
  kLeft,     ///< A function, its first argument and how many remain.
  kRight,    ///< Likewise, with its last.
  kPower,    ///< A function and a count.
  kMethod,   ///< A native and its first argument.
  kPlain,    ///< A plain closure.
};

// closures.cpp
Value call_bound(Vm& vm, Value function, Values args, Values names);
Value bound(Vm& vm, Binder binder, std::initializer_list<Value> parts);
inline Value primitive_value(PrimitiveId id) { return Value::word(Tag::kPrimitive, 0, 0, id); }
/// How many positional parameters it has, or -1 if it is not a function written in Python.
int arity_of(Value function);

/// A function of `code`, whose shared variables are in the registers `outer`.
Value function_of(Vm& vm, const Code& code, const Value* outer, const Value* defaults);
/// The variables and the defaults that it holds.
Values parts_of_function(Value function);
/// A generator expression.
Value generator_of(Vm& vm, const Code& code, const Value* outer, Value iterable);
void release_generator(Vm& vm, Value generator);
/// Runs a generator to its next item, and returns whether there was one.
bool resume(Vm& vm, Frame& frame, Value& item, bool is_direct = false);
/// Runs code without parameters.
void run_statement(Vm& vm, const Code& code);

/// In a frame that `can_collect`: collector.cpp.
void collect(Vm& vm);

/// Runs a frame until it returns or yields: execute.cpp.
Value execute(Vm& vm, Frame& frame);

}  // namespace arcbatt::lang::python
