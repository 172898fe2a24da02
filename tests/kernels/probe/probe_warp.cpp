#include "kernels/cuda/lanes.hpp"
#include "tests/kernels/probe/probe.hpp"

namespace arcbatt::kernels {

void probe_warp(const ProbeInput& in, ProbeOutput& out) {
  static std::uint64_t seed = 0;
  emulator::run_grid([&] { probe<WarpLanes>(in, out); }, 1, kSide, ++seed);
}

}  // namespace arcbatt::kernels
