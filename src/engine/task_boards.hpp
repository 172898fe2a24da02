#pragma once

#include <algorithm>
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

/// Makes `grid` the board's, or empty if there is none, in the memory that it has.
inline void unpack(const kernels::CpuDevice& cpu, const kernels::Board* board, arc::Grid& grid) {
  grid.height = board != nullptr ? board->height : 0;
  grid.width = board != nullptr ? board->width : 0;
  grid.cells.resize(std::size_t{1} * grid.height * grid.width);
  if (board != nullptr) cpu.unpack(*board, grid.cells.data());
}

/// Every grid of the tasks as a board, in one array that only grows, so that a card need upload
/// only its end. A task has each demo's input and output in turn, and then its test inputs. A grid
/// that does not fit a board has height 0.
class TaskBoards {
 public:
  TaskBoards(std::span<const arc::Task> tasks, const kernels::CpuDevice& cpu);

  /// Packs a task's grids, unless that has been done. A rank packs only the tasks that it gets.
  void pack(std::uint32_t task) {
    if (starts_[task] == kernels::tape::kAbsent) pack_now(task);
  }

  /// These take a task that is packed.
  [[nodiscard]] std::uint32_t first_of(std::uint32_t task) const { return starts_[task]; }
  /// A demo's output is the next board.
  [[nodiscard]] std::uint32_t position_of(const Evaluation& evaluation) const {
    const auto demos = static_cast<std::uint32_t>(tasks_[evaluation.task].demos.size());
    return starts_[evaluation.task] + evaluation.grid + std::min(evaluation.grid, demos);
  }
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
  std::vector<kernels::Board, kernels::UninitializedAllocator<kernels::Board>> boards_;
};

}  // namespace arcbatt::engine
