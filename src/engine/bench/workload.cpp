#include "engine/bench/workload.hpp"

#include "arc/input_error.hpp"

namespace arcbatt::engine::bench {

Options Rig::options_for(Way way) const {
  Options chosen = options;
  chosen.device = way == Way::kCard ? DeviceChoice::kCuda : DeviceChoice::kCpu;
  chosen.executor = way == Way::kPlain ? Executor::kInterpreter : Executor::kAuto;
  return chosen;
}

std::vector<const arc::Pair*> Rig::demos() const {
  const auto fits = [](const arc::Grid& grid) {
    return std::max(grid.height, grid.width) <= kernels::kSide;
  };
  std::vector<const arc::Pair*> found;
  for (const arc::Task& task : tasks) {
    for (const arc::Pair& demo : task.demos) {
      if (fits(demo.input) && fits(demo.output)) found.push_back(&demo);
    }
  }
  if (found.empty()) {
    throw arc::InputError("the kernels need a demo of at most 32 by 32, and these tasks have none");
  }
  shuffle(found);
  found.resize(std::min(found.size(), kMostGridsInCall));
  return found;
}

}  // namespace arcbatt::engine::bench
