#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "arc/task.hpp"
#include "engine/engine.hpp"
#include "kernels/cpu_device.hpp"

namespace arcbatt::engine {

const arc::Grid& input_of(const arc::Task& task, std::uint32_t grid);
/// Null for a test input.
const arc::Grid* expected_of(const arc::Task& task, std::uint32_t grid);

/// Every grid of the tasks as a board, in one array. A task has each demo's input and output in
/// turn, and then its test inputs. A grid that does not fit a board has height 0.
class TaskBoards {
 public:
  TaskBoards(std::span<const arc::Task> tasks, const kernels::CpuDevice& cpu);

  /// Packs a task's grids, unless that has been done. A rank packs only the tasks that it gets.
  void pack(std::uint32_t task) {
    if (!packed_[task]) pack_now(task);
  }

  [[nodiscard]] std::uint32_t first_of(std::uint32_t task) const { return starts_[task]; }
  /// A demo's output is the next board.
  [[nodiscard]] std::uint32_t position_of(const Evaluation& evaluation) const;
  /// Null if that grid does not fit a board.
  [[nodiscard]] const kernels::Board* find(std::uint32_t position) const {
    return boards_[position].height == 0 ? nullptr : &boards_[position];
  }
  [[nodiscard]] std::span<const kernels::Board> boards() const { return boards_; }

 private:
  void pack_now(std::uint32_t task);

  std::span<const arc::Task> tasks_;
  const kernels::CpuDevice& cpu_;
  std::vector<std::uint32_t> starts_;
  std::vector<bool> packed_;
  std::vector<kernels::Board, kernels::UninitializedAllocator<kernels::Board>> boards_;
};

}  // namespace arcbatt::engine
