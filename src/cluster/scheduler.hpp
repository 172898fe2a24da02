#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "arc/task.hpp"

namespace arcbatt::cluster {

/// What is known of a unit of work before it runs.
struct Unit {
  std::uint64_t cost = 0;         ///< In any measure that is the same for all units.
  std::uint64_t evaluations = 0;  ///< What it adds to a chunk's batch.
};

/// A unit for each task. Without `all`, most attempts end at the first demo.
std::vector<Unit> units_of(std::span<const arc::Task> tasks, std::size_t solvers, bool all);

std::uint64_t evaluations_of(std::span<const Unit> units);

/// Positions among the units.
using Chunk = std::vector<std::uint32_t>;

/// Decides which units go out next: the largest first, in chunks that shrink as the work runs out.
/// It knows nothing of MPI or of clocks.
class Scheduler {
 public:
  /// These bound a rank's memory and the steps of the progress bar. Only a card gets more.
  static constexpr std::size_t kMostUnits = 64;
  static constexpr std::uint64_t kMostEvaluations = 1 << 15;

  Scheduler(std::vector<Unit> units, int ranks);

  /// The next chunk, or an empty one when none is left. `card_batch` is the number of evaluations
  /// that keeps the asking rank's card busy, and 0 without a card.
  Chunk next(std::uint64_t card_batch, std::size_t most_units = kMostUnits);

 private:
  std::vector<Unit> units_;
  std::vector<std::uint32_t> order_;
  std::size_t handed_out_ = 0;
  std::uint64_t ranks_;
  std::uint64_t cost_left_ = 0;
  std::uint64_t total_evaluations_ = 0;
};

/// How one rank wants its chunks handed out.
struct ChunkPolicy {
  std::uint64_t card_batch = 0;  ///< This rank's. See `Scheduler::next`.
  /// Whether a peer holds a second chunk. That hides the wait for the next, but long units are
  /// better left for whichever rank is free first.
  bool reserve = true;
  std::uint64_t most_units = Scheduler::kMostUnits;  ///< In this rank's next chunk.
};

}  // namespace arcbatt::cluster
