#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <utility>
#include <vector>

#include "cluster/group.hpp"
#include "cluster/scheduler.hpp"
#include "cluster/world.hpp"

namespace arcbatt::cluster {

/// One kind of work. An `Order` is all that a rank needs in order to do a chunk.
template <class Order, class Result>
struct Work {
  std::function<Order(const Chunk&)> order;  ///< On rank 0, as the chunk goes out.
  std::function<Result(Order)> attempt;
  std::function<void(Result)> file;  ///< On rank 0, as results come in.
};

/// How one rank wants its chunks handed out.
struct ChunkPolicy {
  std::uint64_t card_batch = 0;  ///< This rank's. See `Scheduler::next`.
  /// Whether a peer holds a second chunk. That hides the wait for the next, but long units are
  /// better left for whichever rank is free first.
  bool reserve = true;
  std::uint64_t most_units = Scheduler::kMostUnits;  ///< In this rank's next chunk.
};

/// Moves chunks out from rank 0, and their results back.
///
/// For each chunk that it finishes, a peer sends a request and the result, and starts on its
/// reserve while the answer travels. The request is a message of its own so that the answer need
/// not wait for a long transfer. An answer without an order dismisses a peer.
///
/// When the job is stopping, each rank gives up its chunk at the next tick, and a peer sends an
/// empty result for it and for its reserve.
class Dispatcher {
 public:
  /// `on_tick` is called on rank 0 at each tick, also while it only waits for its peers.
  explicit Dispatcher(World& world, std::function<void()> on_tick = {});

  /// Every rank calls it, and rank 0 passes the units. `dealing` is asked anew for each chunk, as
  /// a card can fail. Rank 0 is told whether all were done, as they are unless the job is stopping.
  template <class Order, class Result>
  bool run(std::vector<Unit> units, const Work<Order, Result>& work,
           std::function<ChunkPolicy()> dealing) {
    return run(std::move(units),
               {[&](const Chunk& chunk) { return pack(work.order(chunk)); },
                [&](const Bytes& order) { return pack(work.attempt(unpack<Order>(order))); },
                [&](const Bytes& result) { work.file(unpack<Result>(result)); },
                [&](const Chunk& chunk) { work.file(work.attempt(work.order(chunk))); },
                std::move(dealing)});
  }

  /// Calls `work` on this rank, and returns false if a stop has kept it from its end.
  bool unless_stopped(const std::function<void()>& work);

  /// Keeps messages moving. `Work::attempt` should call it every millisecond or so, and let what it
  /// throws pass.
  void tick();

 private:
  struct PackedWork {
    std::function<Bytes(const Chunk&)> order;
    std::function<Bytes(const Bytes&)> attempt;
    std::function<void(const Bytes&)> file;
    std::function<void(const Chunk&)> do_here;  ///< All three, without packing.
    std::function<ChunkPolicy()> dealing;
  };

  bool run(std::vector<Unit> units, PackedWork work);
  void lead(const std::vector<ChunkPolicy>& dealings);
  void serve();
  void follow();
  void deal(int peer, const ChunkPolicy& dealing);
  Chunk next_chunk(const ChunkPolicy& dealing);

  World& world_;
  Group& everyone_;
  std::function<void()> on_tick_;
  PackedWork work_;
  bool is_working_ = false;

  // On rank 0 only.
  std::optional<Scheduler> scheduler_;
  std::size_t messages_due_ = 0;
  std::vector<bool> dismissed_;
  bool has_given_up_ = false;
};

}  // namespace arcbatt::cluster
