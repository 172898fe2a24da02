#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "base/stopwatch.hpp"
#include "cluster/rank.hpp"
#include "engine/differs.hpp"
#include "jobs/job.hpp"

namespace arcbatt::jobs {

/// A rank that is ready for a job's work: it has the battery, the tasks and an engine, and keeps
/// count of its time. Every rank makes one, and finishes it.
class Worker {
 public:
  /// Rank 0 passes the job, its battery, and about how many evaluations it will make in all.
  Worker(cluster::World& world, const Job& job, const engine::Battery* battery,
         cluster::Options options, std::uint64_t evaluations);
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;

  [[nodiscard]] engine::Engine& engine() { return *engine_; }
  [[nodiscard]] std::span<const engine::SourceFile> sources() const { return sources_; }
  [[nodiscard]] cluster::Collectives& collectives() { return rank_->collectives(); }
  /// Null if the job has none.
  [[nodiscard]] engine::Differs* differs() { return differs_ ? &*differs_ : nullptr; }
  /// How many evaluations keep its card busy, or 0 without one.
  [[nodiscard]] std::uint64_t card_batch() const;

  void count_work(std::uint64_t tasks, double seconds);

  /// Every rank calls it, and rank 0 gets their reports so far.
  std::vector<io::RankReport> reports();

  /// Ends the engine, sums `totals` over the ranks, and tells rank 0 what they all did. For the
  /// summary it lowers no more solvers after `deadline`.
  io::Effort finish(std::span<io::SolverTotals> totals, bool summarises_lowering,
                    Deadline deadline);

 private:
  void share_battery(const Job& job);
  std::span<const arc::Task> share_tasks(const Job& job);
  [[nodiscard]] io::RankReport report() const;
  /// Puts the last `seconds` on the timeline, and returns them.
  double mark(io::Stretch::Phase phase, double seconds, std::uint64_t tasks = 0);

  cluster::World& world_;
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
  std::optional<cluster::Rank> rank_;
  std::unique_ptr<engine::Engine> engine_;
};

}  // namespace arcbatt::jobs
