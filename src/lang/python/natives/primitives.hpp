#pragma once

#include "lang/python/natives/table.hpp"

namespace arcbatt::lang::python {

/// What the plain definition of the primitive that is running makes of `args`.
Plain plain_result(Vm& vm, Values args);
/// Whether it is a float, or a tuple or a list with one.
bool has_float(Vm& vm, Value value);

}  // namespace arcbatt::lang::python
