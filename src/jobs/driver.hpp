#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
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

/// A round whose units go to whichever rank is free. An `Order` has a `task`, and is all that a
/// rank needs in order to do that unit.
template <class Order, class Record>
struct DealtRound {
  std::function<std::vector<Record>(const std::vector<Order>&)> attempt;

  // On rank 0 only.
  std::uint32_t number = 0;
  std::string title = "tasks";  ///< For the progress bar.
  std::vector<std::uint32_t> tasks{};
  std::vector<cluster::Unit> estimates{};  ///< Parallel to `tasks`.
  /// Whether the engine runs units together. If not, they are long, and none waits in reserve.
  bool is_batched = true;
  /// For these positions, as they go out. A unit that is no longer worth running is left out.
  std::function<std::vector<Order>(const cluster::Chunk&)> orders{};
  std::function<void(const Record&)> observe{};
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

  /// Every rank calls it. The records go to the journal and the state. Returns whether the round is
  /// whole; otherwise the job is stopping, or the policy must plan what is left of the round.
  template <class Order, class Record>
  bool deal(const DealtRound<Order, Record>& round);

  // On rank 0, for a round whose units stay on their ranks.
  void note_dealt(const DealtUnits& deal);
  void note_cleared();
  /// Does a suspect's `work`, while the other ranks wait. A crash in it skips the task.
  void try_alone(std::uint64_t round, std::uint32_t task, const std::function<void()>& work);
  /// Ends the job's run after this round, with work left.
  void stop() { is_stopped_ = true; }

  void save();
  void show(const Progress& progress) const;

 private:
  bool begin_round(Policy& policy);
  void tick_on_root();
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
bool Driver::deal(const DealtRound<Order, Record>& round) {
  using Orders = std::vector<Order>;
  using Records = std::vector<Record>;
  const auto done = static_cast<std::size_t>(std::ranges::count(state_.done, true));
  Progress progress{round.title, done, done + round.tasks.size()};
  const auto attempt = [&](const Orders& orders) {
    const Stopwatch working;
    Records records = round.attempt(orders);
    worker_->count_work(orders.size(), working.seconds());
    note_chunk(orders.size(), working.seconds());
    return records;
  };
  const auto file = [&](Records records) {
    if (!records.empty()) journal_.keep(records);
    progress.done += records.size();
    for (Record& record : records) {
      if (round.observe) round.observe(record);
      state_.add(std::move(record), seconds());
    }
    show(progress);
  };
  const auto order = [&](const cluster::Chunk& chunk) {
    Orders orders = round.orders(chunk);
    progress.done += chunk.size() - orders.size();
    DealtUnits dealt{round.number, {}};
    for (const Order& one : orders) dealt.tasks.push_back(one.task);
    note_dealt(dealt);
    return orders;
  };

  show(progress);
  bool had_suspects = false;
  for (std::uint32_t place = 0; place < round.tasks.size() && !is_stopped_; ++place) {
    if (!state_.crashes.is_suspect(round.number, round.tasks[place])) continue;
    had_suspects = true;
    Records records;
    const Orders orders = round.orders({place});
    try_alone(round.number, round.tasks[place], [&] {
      is_stopped_ = !dispatcher_.unless_stopped([&] { records = attempt(orders); });
    });
    file(std::move(records));
  }
  bool is_batched = round.is_batched;
  world_.everyone().broadcast(is_batched);
  chunk_units_ = 1;
  const bool is_whole = dispatcher_.run(
      had_suspects ? std::vector<cluster::Unit>() : round.estimates,
      cluster::Work<Orders, Records>{order, attempt, file}, [&] { return dealing(is_batched); });
  is_stopped_ = is_stopped_ || !is_whole;
  return is_whole && !had_suspects;
}

}  // namespace arcbatt::jobs
