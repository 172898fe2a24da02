#pragma once

#include <cstdint>
#include <functional>
#include <optional>

// Ranks that exist only as clocks. The messages follow `Dispatcher`: a request and a result for
// each chunk, and an order in answer.
namespace arcbatt::scale {

struct SimulatedChunk {
  double seconds = 0;
  std::uint64_t order_bytes = 0;
  std::uint64_t result_bytes = 0;
  std::function<void()> file{};  ///< Called when rank 0 has the result.
};

struct SimulatedJob {
  /// Nothing if no chunk can start before another is back.
  std::function<std::optional<SimulatedChunk>()> next;
  bool reserve = true;  ///< See `cluster::ChunkPolicy`.
};

/// The cluster, in seconds.
struct Costs {
  double latency = 0;  ///< Until a message is seen, which is at its receiver's next poll.
  double chunk = 0;    ///< Rank 0's time for a chunk's three messages.
  double byte = 0;     ///< Rank 0's time to move, unpack and record a byte.
};

struct Outcome {
  double seconds = 0;
  double work = 0;     ///< Summed over the ranks.
  double serving = 0;  ///< Rank 0's time for messages.
  std::uint64_t chunks = 0;
  std::uint64_t result_bytes = 0;   ///< Received by rank 0, or made there.
  std::uint64_t backlog_bytes = 0;  ///< The most that ever waited for rank 0.
};

Outcome simulate(const SimulatedJob& job, int ranks, const Costs& costs);

}  // namespace arcbatt::scale
