#include "kernels/cpu/lanes_avx512.hpp"
#include "kernels/cpu/run_search.hpp"

namespace arcbatt::kernels {

void run_search_avx512(const search::Launch& launch, search::Scratch& scratch) {
  run_search<Avx512Lanes, Avx512Lanes::Half>(launch, scratch);
}

}  // namespace arcbatt::kernels
