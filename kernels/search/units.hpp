#pragma once

#include "kernels/search/enumerate.hpp"
#include "kernels/search/matrix.hpp"
#include "kernels/search/project.hpp"

namespace arcbatt::kernels::search {

/// One unit of a launch of `kKernel`. `Low` is `L::Half`, or `L` where that is not worth compiling.
template <Kernel kKernel, class L, class Low>
ARCBATT_INLINE void run_unit(const Launch& launch, Word unit, Scratch& scratch) {
  if constexpr (kKernel == Kernel::kEnumerate) {
    enumerate<L, Low>(launch.enumerate, unit, launch.counters, scratch);
  } else if constexpr (kKernel == Kernel::kResolve) {
    resolve<L>(launch.resolve, unit);
  } else if constexpr (kKernel == Kernel::kProject) {
    project<L, Low>(launch.project, unit, launch.counters, scratch);
  } else if constexpr (kKernel == Kernel::kIndex) {
    index<L>(launch.index, unit);
  } else if constexpr (kKernel == Kernel::kSift) {
    sift<L>(launch.sift, unit, launch.counters);
  } else {
    weigh<L>(launch.weigh, unit, launch.counters);
  }
}

}  // namespace arcbatt::kernels::search
