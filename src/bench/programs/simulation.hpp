#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "cluster/dispatch.hpp"

// Recorded units of work, dealt by the real scheduler to ranks that exist only as clocks. The
// messages follow `Dispatcher`: a request and a result for each chunk, and an order in answer.
namespace arcbatt::scale {

struct RecordedUnit {
  cluster::Unit estimate;  ///< All that the scheduler is told.
  double seconds = 0;
  std::uint64_t order_bytes = 0;
  std::uint64_t result_bytes = 0;
};

struct RecordedRound {
  std::vector<RecordedUnit> units;
  cluster::ChunkPolicy dealing;
};

/// The cluster, in seconds.
struct Costs {
  double latency = 0;  ///< Until a message is seen, which is at its receiver's next poll.
  double chunk = 0;    ///< Rank 0's time for a chunk's three messages.
  double byte = 0;     ///< Rank 0's time to move, unpack and record a byte.
};

struct Outcome {
  double seconds = 0;
  double work = 0;           ///< Summed over the ranks.
  double longest_units = 0;  ///< Summed over the rounds: no number of ranks could be faster.
  double serving = 0;        ///< Rank 0's time for messages.
  std::uint64_t units = 0;
  std::uint64_t messages = 0;       ///< To and from rank 0.
  std::uint64_t result_bytes = 0;   ///< Received by rank 0, or made there.
  std::uint64_t backlog_bytes = 0;  ///< The most that ever waited for rank 0.

  [[nodiscard]] double efficiency(int ranks) const { return work / (seconds * ranks); }
};

Outcome simulate(std::span<const RecordedRound> rounds, int ranks, const Costs& costs);

}  // namespace arcbatt::scale
