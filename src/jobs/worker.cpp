#include "jobs/worker.hpp"

#include <utility>

#include "cluster/group.hpp"
#include "jobs/timeline.hpp"
#include "jobs/totals.hpp"

namespace arcbatt::jobs {

using Phase = io::Stretch::Phase;

Worker::Worker(cluster::World& world, const Job& job, const engine::Battery* battery,
               cluster::Options options, std::uint64_t evaluations)
    : world_(world),
      phases_{.start_up = world.start_up_seconds(), .load = world.seconds_since_start_up()},
      timeline_{{Phase::kStartUp, 0, phases_.start_up, phases_.start_up},
                {Phase::kLoad, phases_.start_up, phases_.start_up + phases_.load, phases_.load}},
      sources_(job.solvers),
      battery_(battery) {
  share_battery(job);
  std::vector<engine::SourceFile> differs = job.differs;
  world.everyone().broadcast(differs);
  if (!differs.empty()) world.together([&] { differs_.emplace(differs, options.engine.budget); });
  phases_.load += mark(Phase::kLoad, clock_.lap_seconds());
  world.everyone().broadcast(evaluations);
  rank_.emplace(world, std::move(options), evaluations / world.size());
  phases_.start_up += mark(Phase::kStartUp, clock_.lap_seconds());
  const std::span<const arc::Task> tasks = share_tasks(job);
  phases_.load += mark(Phase::kLoad, clock_.lap_seconds());
  engine_ = rank_->start_engine(*battery_, tasks);
  phases_.start_up += mark(Phase::kStartUp, clock_.lap_seconds());
}

void Worker::share_battery(const Job& job) {
  if (world_.size() == 1) return;
  cluster::Bytes sources = world_.is_root() ? cluster::pack(job.solvers) : cluster::Bytes();
  world_.everyone().broadcast_bytes(sources, 0);
  auto kept = job.kept;
  world_.everyone().broadcast(kept);
  world_.together([&] {
    if (world_.is_root()) return;
    sources_ = received_sources_ = cluster::unpack<std::vector<engine::SourceFile>>(sources);
    battery_ = &compiled_.emplace(sources_);
    if (kept) compiled_->keep(*kept);
  });
}

/// With NCCL rank 0 too uses what it receives, so that on a single card the results still depend
/// on the broadcast.
std::span<const arc::Task> Worker::share_tasks(const Job& job) {
  cluster::Collectives& collectives = rank_->collectives();
  if (collectives.name() == "none") return job.set.tasks;
  cluster::Bytes tasks = world_.is_root() ? cluster::pack(job.set.tasks) : cluster::Bytes();
  collectives.broadcast(tasks);
  if (world_.is_root() && collectives.name() != "nccl") return job.set.tasks;
  return received_tasks_ = cluster::unpack<std::vector<arc::Task>>(tasks);
}

std::uint64_t Worker::card_batch() const {
  return engine_->device() == "cpu" ? 0 : engine_->preferred_batch();
}

void Worker::count_work(std::uint64_t tasks, double seconds) {
  tasks_done_ += tasks;
  phases_.work += mark(Phase::kWork, seconds, tasks);
}

double Worker::mark(Phase phase, double seconds, std::uint64_t tasks) {
  const double now = world_.seconds();
  extend(timeline_, {phase, now - seconds, now, seconds, tasks});
  return seconds;
}

io::RankReport Worker::report() const {
  io::RankReport report = rank_->describe(*engine_);
  report.phases = phases_;
  report.timeline = timeline_;
  report.tasks = tasks_done_;
  report.statistics = engine_->statistics();
  return report;
}

std::vector<io::RankReport> Worker::reports() { return world_.everyone().gather(report()); }

io::Effort Worker::finish(std::span<io::SolverTotals> totals, bool summarises_lowering,
                          Deadline deadline) {
  world_.everyone().barrier();
  phases_.wait = clock_.lap_seconds() - phases_.work;

  io::Effort effort;
  if (world_.is_root() && summarises_lowering)
    effort.lowering = engine_->lowering_summary(deadline);
  io::RankReport own = report();
  effort.statistics = own.statistics;
  // Freeing a card's memory waits for the card, so it is done while NCCL cannot be stuck there.
  engine_.reset();
  sum_over_ranks(rank_->collectives(), totals, effort.statistics);
  own.phases.gather = mark(Phase::kGather, clock_.lap_seconds());
  own.timeline = timeline_;
  own.collectives = rank_->collectives().name();
  effort.ranks = world_.everyone().gather(own);
  sum_profiles(effort.ranks, effort.statistics);
  return effort;
}

}  // namespace arcbatt::jobs
