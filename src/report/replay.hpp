#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "io/results/stored_run.hpp"
#include "report/player.hpp"

// A results file has no outputs for the demos, so the report runs its programs again.
namespace arcbatt::report {

/// How many attempts of `run`, over all tasks, are searched for the nearest misses.
constexpr std::size_t kMostMisses = 100'000;

/// A stored attempt, run again for its grids.
struct Replay {
  io::StoredAttempt attempt;
  /// By pair. Empty if the program, alone and today, does not do what the file records.
  std::vector<Output> outputs;
};

/// How near a task's best program comes, over all the pairs whose outputs are known.
struct Miss {
  std::size_t replay = 0;
  std::size_t exercise = 0;  ///< The first that it gets wrong.
  std::size_t wrong = 0;
  std::size_t cells = 0;

  [[nodiscard]] double share() const {
    return static_cast<double>(wrong) / static_cast<double>(cells);
  }
};

struct TaskReplays {
  /// The programs behind the answers. Without any, the solver that came nearest.
  std::vector<Replay> replays;
  /// For a task that is not solved, if a program does better than the unchanged input.
  std::optional<Miss> miss;
};

/// Whether every test output is right or, where none is known, whether a program fits.
bool is_solved(const io::StoredTask& task);

/// Parallel to the run's tasks.
std::vector<TaskReplays> replay(const io::StoredRun& run);

/// The tasks that have a miss, by the share of cells wrong.
std::vector<std::size_t> nearest_misses(const std::vector<TaskReplays>& tasks);

}  // namespace arcbatt::report
