#include "engine/task_boards.hpp"

namespace arcbatt::engine {

const arc::Grid& input_of(const arc::Task& task, std::uint32_t grid) {
  return grid < task.demos.size() ? task.demos[grid].input
                                  : task.test_inputs.at(grid - task.demos.size());
}

const arc::Grid* expected_of(const arc::Task& task, std::uint32_t grid) {
  return grid < task.demos.size() ? &task.demos[grid].output : nullptr;
}

TaskBoards::TaskBoards(std::span<const arc::Task> tasks, const kernels::CpuDevice& cpu)
    : tasks_(tasks), cpu_(cpu), starts_(tasks.size(), kernels::tape::kAbsent) {
  std::size_t count = 0;
  for (const arc::Task& task : tasks) count += 2 * task.demos.size() + task.test_inputs.size();
  boards_.reserve(count);  // So that boards never move.
}

void TaskBoards::pack_now(std::uint32_t task) {
  starts_[task] = static_cast<std::uint32_t>(boards_.size());
  const auto add = [&](const arc::Grid& grid) {
    kernels::Board& board = boards_.emplace_back();
    if (!cpu_.pack(grid.cells.data(), grid.height, grid.width, board)) board = {};
  };
  for (const arc::Pair& demo : tasks_[task].demos) {
    add(demo.input);
    add(demo.output);
  }
  for (const arc::Grid& input : tasks_[task].test_inputs) add(input);
}

}  // namespace arcbatt::engine
