#include "kernels/cpu/lanes_avx2.hpp"
#include "tests/kernels/probe/probe.hpp"

namespace arcbatt::kernels {

void probe_avx2(const ProbeInput& in, ProbeOutput& out) { probe<Avx2Lanes>(in, out); }

}  // namespace arcbatt::kernels
