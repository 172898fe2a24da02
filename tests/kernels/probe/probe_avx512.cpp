#include "kernels/cpu/lanes_avx512.hpp"
#include "tests/kernels/probe/probe.hpp"

namespace arcbatt::kernels {

void probe_avx512(const ProbeInput& in, ProbeOutput& out) { probe<Avx512Lanes>(in, out); }

}  // namespace arcbatt::kernels
