#include "kernels/cpu/lanes_portable.hpp"
#include "kernels/cpu/run_tapes.hpp"

namespace arcbatt::kernels {

void run_tapes_portable(const tape::Context& context, const tape::Job* jobs, std::size_t count,
                        tape::Arena& arena, tape::Result* results, Board* outputs) {
  run_tapes<PortableLanes>(context, jobs, count, arena, results, outputs);
}

}  // namespace arcbatt::kernels
