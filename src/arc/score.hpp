#pragma once

#include <cstddef>
#include <span>

#include "arc/grid.hpp"
#include "arc/task.hpp"

namespace arcbatt::arc {

/// How one task's answers compare with its test outputs.
struct TaskScore {
  std::size_t outputs = 0;
  std::size_t known = 0;
  std::size_t right = 0;

  /// The share of the outputs that are right. One that is unknown is not right.
  [[nodiscard]] double share() const;
};

/// Each list holds an answer for every test input, or is empty. Either may match.
TaskScore score_task(const Solution& solution, std::span<const Grid> first,
                     std::span<const Grid> second);

/// The three ways in which scores are quoted, over many tasks.
struct Scoreboard {
  double score = 0;  ///< The sum of the tasks' shares.
  std::size_t outputs = 0;
  std::size_t outputs_right = 0;
  std::size_t tasks_right = 0;    ///< Those with every output right.
  std::size_t tasks_unknown = 0;  ///< Those that lack a test output, or have no test input.

  void add(const TaskScore& task);
};

}  // namespace arcbatt::arc
