#pragma once

#include <cstdint>
#include <queue>
#include <utility>
#include <vector>

#include "cluster/scheduler.hpp"

namespace arcbatt::cluster {

/// A half-open range of the battery, on one task.
struct Slice {
  std::uint32_t task = 0;
  std::uint32_t first = 0;
  std::uint32_t end = 0;
};

/// Hands out a battery's attempts on many tasks. Each task's first slice shows what its solvers
/// cost. The rest goes out by that measure, the slowest task first, in slices that shrink as the
/// work runs out. It knows nothing of MPI or of clocks.
class Slicer {
 public:
  /// A smaller battery is never sliced.
  static constexpr std::uint32_t kFirstSlice = 8192;

  /// `firsts` has the first slice of each task, in the order of the tasks, with an estimate for
  /// each.
  Slicer(const std::vector<Slice>& firsts, std::vector<Unit> estimates, std::uint32_t solvers,
         int ranks);

  /// The next chunk. With none, nothing can start until a slice is back.
  std::vector<Slice> next(const ChunkPolicy& policy);
  /// A slice of a task is back, in which so many attempts took so long. `is_last` says that no
  /// later solver is wanted.
  void observe(std::uint32_t number, std::uint64_t attempts, double seconds, bool is_last);

 private:
  struct Task {
    Slice first;
    std::uint32_t next = 0;  ///< The first solver that has not gone out.
    std::uint32_t slices_out = 0;
    double attempt_seconds = 0;
    bool is_queued = false;
  };

  [[nodiscard]] double seconds_left(const Task& task) const {
    return task.attempt_seconds * (solvers_ - task.next);
  }
  void offer(std::uint32_t number);

  std::vector<Task> tasks_;
  std::vector<std::uint32_t> numbers_;  ///< The task of each of the scheduler's units.
  Scheduler scheduler_;
  std::uint32_t solvers_;
  double ranks_;
  std::priority_queue<std::pair<double, std::uint32_t>> queue_;  ///< By `attempt_seconds`.
  double seconds_left_ = 0;                                      ///< Of all the measured tasks.
};

}  // namespace arcbatt::cluster
