#include "kernels/cpu/lanes_portable.hpp"
#include "kernels/cpu/run_search.hpp"

namespace arcbatt::kernels {

void run_search_portable(const search::Launch& launch, search::Scratch& scratch) {
  run_search<PortableLanes, PortableLanes>(launch, scratch);
}

}  // namespace arcbatt::kernels
