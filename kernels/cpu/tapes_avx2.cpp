#include "kernels/cpu/lanes_avx2.hpp"
#include "kernels/cpu/run_tapes.hpp"

namespace arcbatt::kernels {

void run_tapes_avx2(const tape::Context& context, const tape::Job* jobs, std::size_t count,
                    tape::Arena& arena, tape::Result* results, Board* outputs) {
  run_tapes<Avx2Lanes>(context, jobs, count, arena, results, outputs);
}

}  // namespace arcbatt::kernels
