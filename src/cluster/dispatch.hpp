#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "cluster/group.hpp"
#include "cluster/job.hpp"
#include "cluster/scheduler.hpp"
#include "engine/records.hpp"

namespace arcbatt::cluster {

using Records = std::vector<engine::TaskRecord>;

/// What a rank brings to the work.
struct Worker {
  std::function<Records(const Chunk&)> attempt;
  std::function<std::uint64_t()> card_batch;  ///< See `Scheduler::next`. A card can fail.
};

/// Moves chunks out from rank 0, and their records back.
///
/// Rank 0 deals each peer two chunks. For each one that it finishes, a peer sends a request and the
/// records, and starts on the other while the answer travels. The request is a message of its own
/// so that the answer need not wait for a long transfer. An empty chunk dismisses a peer.
class Dispatcher {
 public:
  Dispatcher(Group& everyone, Progress progress);

  /// Every rank calls it. Rank 0 passes the units, and gets a record for each, in their order.
  Records run(std::vector<Unit> units, const Worker& worker);

  /// Keeps messages moving. `Worker::attempt` should call it every millisecond or so.
  void tick();

 private:
  void lead(const std::vector<std::uint64_t>& card_batches, const Worker& worker);
  void follow(const Worker& worker);
  void deal(int peer, std::uint64_t card_batch);
  void file(Records records);

  Group& everyone_;
  Progress progress_;

  // On rank 0 only.
  std::optional<Scheduler> scheduler_;
  Records records_;
  std::size_t filed_ = 0;
  std::size_t messages_due_ = 0;
  std::vector<bool> dismissed_;
};

}  // namespace arcbatt::cluster
