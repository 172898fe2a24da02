#pragma once

#include <initializer_list>

#include "lang/operations.hpp"
#include "lang/python/runtime/containers.hpp"

// The way between Python's values and the plain ones.

namespace arcbatt::lang::python {

/// Its sets are as if their members had been inserted in ascending order.
Value lifted(Vm& vm, Plain value);
/// Any container but a set becomes a tuple. Strings, fractions and iterators have no plain form.
Plain lowered(Vm& vm, Value value);
/// The set of a container's items.
Plain lowered_set(Vm& vm, Value container);

Plain run_plain(Vm& vm, Op op, std::initializer_list<Plain> args);
Plain call_plain(Vm& vm, Plain function, Arguments args);

/// Whether both are frozen sets of places or both of cells, and one is deferred. If so, both have
/// their plain values.
bool are_like_patches(Vm& vm, Value a, Value b);

/// For `Machine::call_script`. An exception waits in the VM until the machine has returned.
Plain call_back(Vm& vm, std::int64_t callback, Arguments args);

}  // namespace arcbatt::lang::python
