#pragma once

#include "kernels/cpu/routines.hpp"
#include "kernels/search/units.hpp"

namespace arcbatt::kernels {

template <search::Kernel kKernel, class L, class Low>
ARCBATT_OUTLINE void run_units(const search::Launch& launch, search::Scratch& scratch) {
  for (search::Word unit = launch.first; unit < launch.end; ++unit) {
    search::run_unit<kKernel, L, Low>(launch, unit, scratch);
  }
}

template <class L, class Low>
void run_search(const search::Launch& launch, search::Scratch& scratch) {
  using search::Kernel;
  switch (launch.kernel) {
    case Kernel::kEnumerate: return run_units<Kernel::kEnumerate, L, Low>(launch, scratch);
    case Kernel::kResolve: return run_units<Kernel::kResolve, L, Low>(launch, scratch);
    case Kernel::kProject: return run_units<Kernel::kProject, L, Low>(launch, scratch);
    case Kernel::kIndex: return run_units<Kernel::kIndex, L, Low>(launch, scratch);
    case Kernel::kSift: return run_units<Kernel::kSift, L, Low>(launch, scratch);
    case Kernel::kWeigh: return run_units<Kernel::kWeigh, L, Low>(launch, scratch);
  }
}

}  // namespace arcbatt::kernels
