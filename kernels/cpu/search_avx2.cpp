#include "kernels/cpu/lanes_avx2.hpp"
#include "kernels/cpu/run_search.hpp"

namespace arcbatt::kernels {

void run_search_avx2(const search::Launch& launch, search::Scratch& scratch) {
  run_search<Avx2Lanes, Avx2Lanes::Half>(launch, scratch);
}

}  // namespace arcbatt::kernels
