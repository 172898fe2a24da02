#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <iterator>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cluster/dispatch.hpp"
#include "jobs/crash_guard.hpp"
#include "jobs/journal/journal.hpp"
#include "jobs/policy.hpp"
#include "jobs/worker.hpp"

namespace arcbatt::jobs {

/// Units that go to whichever rank is free. An `Order` is all that a rank needs in order to do one,
/// and has its `name()`.
template <class Order, class Record>
struct DealtWork {
  std::function<std::vector<Record>(const std::vector<Order>&)> attempt;

  // On rank 0 only.
  /// Whether the engine runs units together. If not, they are long, and none waits in reserve.
  bool is_batched = true;
  /// Takes stock of what the state lacks. It forgets any orders that it has given before.
  std::function<void()> begin{};
  /// See `cluster::Work`.
  std::function<std::vector<Order>(const cluster::ChunkPolicy&)> next{};
  /// It has the driver `keep` them.
  std::function<void(std::vector<Record>)> file{};
  std::function<Progress()> progress{};
};

/// Runs any job: it sets the ranks up, keeps the time, journals each unit, watches those that may
/// crash, obeys a stop, and has the output files written. A `Policy` says what the work is.
///
/// Every rank makes one and runs it, inside `World::run`.
class Driver {
 public:
  /// What rank 0 is told. Any may be empty.
  struct Hooks {
    ShowProgress progress;
    std::function<void()> save;   ///< Now and then, with the state in good order.
    std::function<void()> ended;  ///< The state is final.
  };

  /// On rank 0, `battery` is that of the state's job. Elsewhere the three are empty.
  Driver(cluster::World& world, JobState& state, const engine::Battery* battery,
         journal::Journal& journal, DriverOptions options, Hooks hooks = {});

  /// Goes on from the state, until the job is finished or stopped.
  void run(Policy& policy);

  // The rest is for policies.
  [[nodiscard]] cluster::World& world() { return world_; }
  [[nodiscard]] Worker& worker() { return *worker_; }
  [[nodiscard]] JobState& state() { return state_; }
  [[nodiscard]] journal::Journal& journal() { return journal_; }
  [[nodiscard]] const DriverOptions& options() const { return options_; }

  /// On rank 0: the job's time, over all its runs.
  [[nodiscard]] double seconds() const { return state_.earlier_seconds + world_.seconds(); }
  /// On rank 0: what is left for work, or `search::kNoLimit`.
  [[nodiscard]] double seconds_left() const;
  /// The earlier of `seconds` from now and the end of the job's time.
  [[nodiscard]] Deadline deadline(double seconds = search::kNoLimit) const;
  [[nodiscard]] bool is_late() const;
  /// The engine calls it every millisecond or so, and other long work must.
  void tick();

  /// Every rank calls it. Rank 0 is told whether all was done, as it is unless the job is stopping.
  template <class Order, class Record>
  bool deal(const DealtWork<Order, Record>& work);
  /// On rank 0: the records go to the journal and the state.
  void keep(std::vector<engine::TaskRecord> records);
  void keep(std::vector<search::Record> records);

  // On rank 0, for a round whose units stay on their ranks.
  void note_dealt(const DealtUnits& deal);
  void note_cleared();
  /// Does a suspect's `work`, while the other ranks wait. A crash in it skips the task.
  void try_alone(std::uint64_t round, std::uint32_t task, const std::function<void()>& work,
                 std::uint32_t shard = 0);
  /// Ends the job's run after this round, with work left.
  void stop() { is_stopped_ = true; }

  void save();
  void show(const Progress& progress) const;

 private:
  bool begin_round(Policy& policy);
  void tick_on_root();
  void note_dealt_units(std::span<const UnitName> units);
  /// Sets the size of this rank's next chunk by how long one has taken.
  void note_chunk(std::size_t units, double seconds);
  [[nodiscard]] cluster::ChunkPolicy dealing(bool is_batched) const;

  cluster::World& world_;
  JobState& state_;
  const engine::Battery* battery_;
  journal::Journal& journal_;
  DriverOptions options_;
  Hooks hooks_;
  cluster::Dispatcher dispatcher_;
  std::optional<Worker> worker_;
  Deadline deadline_;
  std::uint64_t chunk_units_ = 1;

  // On rank 0 only.
  const CrashGuard* guard_ = nullptr;
  bool is_finished_ = false;
  bool is_stopped_ = false;
  double save_seconds_ = 0;
  double next_save_;
};

template <class Order, class Record>
bool Driver::deal(const DealtWork<Order, Record>& work) {
  using Orders = std::vector<Order>;
  using Records = std::vector<Record>;
  const auto attempt = [&](const Orders& orders) {
    const Stopwatch working;
    Records records = work.attempt(orders);
    worker_->count_work(orders.size(), working.seconds());
    note_chunk(orders.size(), working.seconds());
    return records;
  };
  const auto file = [&](Records records) {
    work.file(std::move(records));
    show(work.progress());
  };
  const auto next = [&](const cluster::ChunkPolicy& policy) {
    Orders orders = is_stopped_ ? Orders() : work.next(policy);
    std::vector<UnitName> names(orders.size());
    std::ranges::transform(orders, names.begin(), &Order::name);
    note_dealt_units(names);
    return orders;
  };

  // A suspect was in flight, so it is among the units that can start at once.
  Orders suspects;
  if (world_.is_root() && state_.crashes.has_suspects()) {
    work.begin();
    for (Orders some; !(some = work.next({})).empty();) {
      std::ranges::copy_if(some, std::back_inserter(suspects), [&](const Order& order) {
        const UnitName unit = order.name();
        return state_.crashes.is_suspect(unit.round, unit.task, unit.shard);
      });
    }
  }
  for (const Order& order : suspects) {
    const UnitName unit = order.name();
    Records records;
    const auto try_it = [&] {
      is_stopped_ = !dispatcher_.unless_stopped([&] { records = attempt({order}); });
    };
    try_alone(unit.round, unit.task, try_it, unit.shard);
    if (is_stopped_) break;
    file(std::move(records));
  }
  if (world_.is_root()) {
    work.begin();
    show(work.progress());
  }
  bool is_batched = work.is_batched;
  world_.everyone().broadcast(is_batched);
  chunk_units_ = 1;
  const bool is_whole = dispatcher_.run(cluster::Work<Order, Records>{next, attempt, file},
                                        [&] { return dealing(is_batched); });
  is_stopped_ = is_stopped_ || !is_whole;
  return !is_stopped_;
}

}  // namespace arcbatt::jobs
