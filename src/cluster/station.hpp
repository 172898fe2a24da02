#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "cluster/dispatch.hpp"
#include "cluster/job.hpp"
#include "cluster/journal/journal.hpp"
#include "cluster/rank.hpp"
#include "cluster/stopwatch.hpp"
#include "engine/differs.hpp"

namespace arcbatt::cluster {

/// A rank that is ready for a job's work: it has the battery, the tasks, an engine and a
/// dispatcher, and keeps count of its time. Every rank makes one, and finishes it.
class Station {
 public:
  /// `evaluations` is rank 0's estimate for the whole job. `on_tick` is the dispatcher's.
  Station(World& world, const Job& job, Options options, std::uint64_t evaluations,
          const std::function<void()>& on_tick = {});
  Station(const Station&) = delete;
  Station& operator=(const Station&) = delete;

  [[nodiscard]] engine::Engine& engine() { return *engine_; }
  [[nodiscard]] Dispatcher& dispatcher() { return dispatcher_; }
  [[nodiscard]] journal::Journal& journal() { return journal_; }
  [[nodiscard]] const engine::Battery& battery() const { return *battery_; }
  [[nodiscard]] std::span<const engine::SourceFile> sources() const { return sources_; }
  [[nodiscard]] Collectives& collectives() { return rank_->collectives(); }
  /// Null if the job has none.
  [[nodiscard]] engine::Differs* differs() { return differs_ ? &*differs_ : nullptr; }
  /// For units that the engine runs together, in batches.
  [[nodiscard]] Dealing batch_dealing() const;

  /// Tries the battery on the tasks that are not `done`, as round 0 of the journal. Rank 0 passes a
  /// unit for each task, and is told whether the job has not stopped short.
  template <class Records>
  bool run_battery(std::span<const Unit> units, const std::vector<bool>& done,
                   const std::function<Records(const Chunk&)>& attempt,
                   const std::function<void(Records)>& file) {
    Chunk tasks;
    std::vector<Unit> open;
    for (std::uint32_t task = 0; task < units.size(); ++task) {
      if (io::is_stand_in(engine_->tasks()[task])) continue;
      if (done[task] || journal_.crashes().skipped().contains(task)) continue;
      if (journal_.crashes().is_suspect(0, task)) {
        journal_.deal(0, {&task, 1}, true);
        if (dispatcher_.unless_stopped([&] { file(attempt({task})); })) continue;
        journal_.clear();
      }
      tasks.push_back(task);
      open.push_back(units[task]);
    }
    const auto order = [&](Chunk chunk) {
      for (std::uint32_t& place : chunk) place = tasks[place];
      journal_.deal(0, chunk, false);
      return chunk;
    };
    return dispatcher_.run(std::move(open), Work<Chunk, Records>{order, attempt, file},
                           [this] { return batch_dealing(); });
  }

  void count_work(std::uint64_t tasks, double seconds);

  /// Every rank calls it, and rank 0 gets their reports so far.
  std::vector<io::RankReport> reports();

  /// Ends the engine, sums `totals` over the ranks, and tells rank 0 what they all did.
  io::Effort finish(std::span<io::SolverTotals> totals = {});

 private:
  void share_battery(const Job& job);
  std::span<const arc::Task> share_tasks(const Job& job);
  [[nodiscard]] io::RankReport report() const;
  /// Puts the last `seconds` on the timeline, and returns them.
  double mark(io::Stretch::Phase phase, double seconds, std::uint64_t tasks = 0);

  World& world_;
  journal::Journal no_journal_;
  journal::Journal& journal_;
  bool summarise_lowering_;
  io::Phases phases_;
  std::vector<io::Stretch> timeline_;
  Stopwatch clock_;
  std::uint64_t tasks_done_ = 0;

  // Copies of what rank 0 has read, on the ranks that need them.
  std::vector<engine::SourceFile> received_sources_;
  std::optional<engine::Battery> compiled_;
  std::vector<arc::Task> received_tasks_;

  std::span<const engine::SourceFile> sources_;
  const engine::Battery* battery_;
  std::optional<engine::Differs> differs_;
  Dispatcher dispatcher_;
  std::optional<Rank> rank_;
  std::unique_ptr<engine::Engine> engine_;
};

}  // namespace arcbatt::cluster
