#pragma once

#include <span>
#include <string_view>

#include "lang/python/natives/natives.hpp"
#include "lang/python/runtime/calls.hpp"
#include "lang/python/runtime/containers.hpp"

namespace arcbatt::lang::python {

/// A native's arguments, in the order of its signature.
struct Call {
  Values args;       ///< Up to the end of its `*`.
  Values options{};  ///< Those after it.

  /// One that was left out is not given.
  Value operator[](std::size_t n) const { return n < args.size() ? args[n] : Value(); }
  [[nodiscard]] Value option(std::size_t n) const {
    return n < options.size() ? options[n] : Value();
  }
};

struct Native {
  using Run = Value (*)(Vm&, const Call&);

  /// As `sum(iterable, /, start=)`, where `=` marks what may be left out, and only what follows a
  /// `/` may be passed by name. `*` takes any more by position, and `**` a dict of any by name. A
  /// method is `list|deque.append(self, x)`.
  std::string_view signature;
  Run run;
};

inline Value given_or(Value value, Value otherwise) { return value.is_given() ? value : otherwise; }
inline Value required(Value value, Reason reason) {
  require(value.is_given(), reason);
  return value;
}

std::span<const Native> builtin_natives();
std::span<const Native> module_natives();
std::span<const Native> container_methods();
std::span<const Native> string_methods();
// Here a signature is just a primitive's name.
std::span<const Native> container_primitives();
std::span<const Native> patch_primitives();

// types.cpp
std::optional<Value> find_error_class(std::string_view name);
Value make_record_class(Vm& vm, Value name, Value fields, Value defaults);
/// A named tuple's fields. Any other tuple has no such attribute.
Value fields_of(Vm& vm, Value record);

}  // namespace arcbatt::lang::python
