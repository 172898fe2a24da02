#pragma once

#include <cstdint>
#include <span>

#include "arc/task.hpp"
#include "engine/battery.hpp"
#include "engine/devices.hpp"
#include "engine/engine.hpp"
#include "engine/task_boards.hpp"
#include "engine/watchdog.hpp"

namespace arcbatt::engine {

/// The state that an engine shares with its executors.
struct EngineContext {
  const Battery& battery;
  std::span<const arc::Task> tasks;
  Options options;
  Devices devices{options};
  TaskBoards boards{tasks, devices.cpu()};
  Watchdog watchdog{options.tick};
  Statistics statistics{};
};

/// Evaluations, and the places for their results. Their tasks' boards are packed.
struct Batch {
  std::span<const Evaluation> evaluations;
  std::span<Score> scores;
  std::span<arc::Grid> outputs;  ///< Empty unless they are wanted.
  bool counts_cells = true;
};

/// Positions in a batch.
using Positions = std::span<const std::uint32_t>;

inline bool on_same_grid(const Evaluation& a, const Evaluation& b) {
  return a.task == b.task && a.grid == b.grid;
}

/// The score of a grid with `equal_cells` in common with a demo's output of the same shape.
inline void mark(Score& score, const arc::Grid& expected, std::size_t equal_cells) {
  score.cells_right = static_cast<std::uint32_t>(equal_cells);
  score.outcome = equal_cells == expected.cells.size() ? Outcome::kRight : Outcome::kWrong;
}

}  // namespace arcbatt::engine
