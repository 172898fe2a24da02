#include "kernels/cpu/lanes_portable.hpp"
#include "tests/kernels/probe/probe.hpp"

namespace arcbatt::kernels {

void probe_portable(const ProbeInput& in, ProbeOutput& out) { probe<PortableLanes>(in, out); }

}  // namespace arcbatt::kernels
