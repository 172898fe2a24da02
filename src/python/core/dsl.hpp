#pragma once

#include <nanobind/nanobind.h>

namespace arcbatt::python {

/// Adds what `arcbatt.dsl` is made from. `tick` runs Python's signal handlers.
void bind_dsl(nanobind::module_& module, void (*tick)());

}  // namespace arcbatt::python
