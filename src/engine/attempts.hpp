#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "engine/engine.hpp"
#include "engine/records.hpp"

namespace arcbatt::engine {

class Differs;

struct AttemptOptions {
  bool all = false;            ///< Every solver on every demo, keeping the matrix.
  double task_seconds = 0;     ///< The wall-clock limit for a task; 0 for none.
  Differs* differs = nullptr;  ///< With `all`, they score each cell of the matrix.
  /// Without `all`: how many of a task's attempts stay in its record, the best first; 0 for all.
  std::size_t most_kept = 0;
  /// The half-open range of the battery that is tried.
  std::uint32_t first_solver = 0;
  std::uint32_t end_solver = UINT32_MAX;
};

/// A unit of work: tries the battery on a chunk of tasks, and returns a record for each. The
/// records are those of trying one solver after another, however the batches were run.
std::vector<TaskRecord> attempt_tasks(Engine& engine, std::span<const std::uint32_t> tasks,
                                      const AttemptOptions& options);

}  // namespace arcbatt::engine
