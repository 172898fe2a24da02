#include "engine/task_boards.hpp"

#include <algorithm>

namespace arcbatt::engine {

const arc::Grid& input_of(const arc::Task& task, std::uint32_t grid) {
  return grid < task.demos.size() ? task.demos[grid].input
                                  : task.test_inputs.at(grid - task.demos.size());
}

const arc::Grid* expected_of(const arc::Task& task, std::uint32_t grid) {
  return grid < task.demos.size() ? &task.demos[grid].output : nullptr;
}

TaskBoards::TaskBoards(std::span<const arc::Task> tasks, const kernels::CpuDevice& cpu)
    : tasks_(tasks), cpu_(cpu), packed_(tasks.size()) {
  std::size_t count = 0;
  for (const arc::Task& task : tasks) {
    starts_.push_back(static_cast<std::uint32_t>(count));
    count += 2 * task.demos.size() + task.test_inputs.size();
  }
  boards_.resize(count);
}

std::uint32_t TaskBoards::position_of(const Evaluation& evaluation) const {
  const auto demos = static_cast<std::uint32_t>(tasks_[evaluation.task].demos.size());
  return starts_[evaluation.task] + evaluation.grid + std::min(evaluation.grid, demos);
}

void TaskBoards::pack_now(std::uint32_t task) {
  kernels::Board* next = boards_.data() + starts_[task];
  const auto add = [&](const arc::Grid& grid) {
    if (!cpu_.pack(grid.cells.data(), grid.height, grid.width, *next)) *next = {};
    ++next;
  };
  for (const arc::Pair& demo : tasks_[task].demos) {
    add(demo.input);
    add(demo.output);
  }
  for (const arc::Grid& input : tasks_[task].test_inputs) add(input);
  packed_[task] = true;
}

}  // namespace arcbatt::engine
