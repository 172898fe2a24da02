#include "bench/workload.hpp"

#include "base/input_error.hpp"

namespace arcbatt::bench {

engine::Options Fixture::options_for(Way way) const {
  engine::Options chosen = options;
  chosen.device = way == Way::kCard ? engine::DeviceChoice::kCuda : engine::DeviceChoice::kCpu;
  chosen.executor = way == Way::kPlain ? engine::Executor::kInterpreter : engine::Executor::kAuto;
  return chosen;
}

std::vector<const arc::Pair*> Fixture::demos() const {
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
    throw InputError("the kernels need a demo of at most 32 by 32, and these tasks have none");
  }
  shuffle(found);
  found.resize(std::min(found.size(), kMostGridsInCall));
  return found;
}

}  // namespace arcbatt::bench
