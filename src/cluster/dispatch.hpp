#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <optional>
#include <utility>
#include <vector>

#include "cluster/group.hpp"
#include "cluster/scheduler.hpp"
#include "cluster/world.hpp"

namespace arcbatt::cluster {

/// One kind of work. A chunk is a list of orders, each of which is all that a rank needs in order
/// to do a unit.
template <class Order, class Result>
struct Work {
  /// On rank 0: the chunk for a rank that is free. It is empty if none can start before another is
  /// back, and so the work is over when none is out.
  std::function<std::vector<Order>(const ChunkPolicy&)> next;
  std::function<Result(std::vector<Order>)> attempt;
  std::function<void(Result)> file;  ///< On rank 0, as results come in.
};

/// Moves chunks out from rank 0, and their results back.
///
/// For each chunk that it finishes, a peer sends a request and the result, and starts on its
/// reserve while the answer travels. The request is a message of its own so that the answer need
/// not wait for a long transfer. A request that cannot be met waits until some result has been
/// filed. An answer without an order dismisses a peer.
///
/// When the job is stopping, each rank gives up its chunk at the next tick, and a peer sends an
/// empty result for it and for its reserve.
class Dispatcher {
 public:
  /// `on_tick` is called on rank 0 at each tick, also while it only waits for its peers.
  explicit Dispatcher(World& world, std::function<void()> on_tick = {});

  /// Every rank calls it. `dealing` is asked anew for each chunk, as a card can fail. Rank 0 is
  /// told whether all was done, as it is unless the job is stopping.
  template <class Order, class Result>
  bool run(const Work<Order, Result>& work, std::function<ChunkPolicy()> dealing) {
    using Orders = std::vector<Order>;
    Orders own;
    return run({[&](const ChunkPolicy& policy) {
                  const Orders orders = work.next(policy);
                  return orders.empty() ? std::nullopt : std::optional(pack(orders));
                },
                [&](const Bytes& orders) { return pack(work.attempt(unpack<Orders>(orders))); },
                [&](const Bytes& result) { work.file(unpack<Result>(result)); },
                [&](const ChunkPolicy& policy) { return !(own = work.next(policy)).empty(); },
                [&] { work.file(work.attempt(std::exchange(own, {}))); }, std::move(dealing)});
  }

  /// Calls `work` on this rank, and returns false if a stop has kept it from its end.
  bool unless_stopped(const std::function<void()>& work);

  /// Keeps messages moving. `Work::attempt` should call it every millisecond or so, and let what it
  /// throws pass.
  void tick();

 private:
  struct PackedWork {
    std::function<std::optional<Bytes>(const ChunkPolicy&)> next;
    std::function<Bytes(const Bytes&)> attempt;
    std::function<void(const Bytes&)> file;
    // Rank 0's own chunks are not packed.
    std::function<bool(const ChunkPolicy&)> take_here;
    std::function<void()> do_here;
    std::function<ChunkPolicy()> dealing;
  };
  struct Request {
    int peer = 0;
    ChunkPolicy dealing;
  };

  bool run(PackedWork work);
  void lead(const std::vector<ChunkPolicy>& dealings);
  void serve();
  void follow();
  void answer_requests();
  bool take_own_chunk();

  World& world_;
  Group& everyone_;
  std::function<void()> on_tick_;
  PackedWork work_;
  bool is_working_ = false;

  // On rank 0 only.
  bool is_leading_ = false;
  std::deque<Request> requests_;
  std::size_t messages_due_ = 0;
  bool has_given_up_ = false;
};

}  // namespace arcbatt::cluster
