#include "cluster/job.hpp"

#include <cstdint>
#include <utility>

#include "cluster/dispatch.hpp"
#include "cluster/group.hpp"
#include "cluster/rank.hpp"
#include "cluster/stopwatch.hpp"
#include "cluster/totals.hpp"

namespace arcbatt::cluster {
namespace {

/// Returns the battery on the ranks that had to compile it.
std::optional<engine::Battery> share_battery(World& world, const Job& job) {
  if (world.size() == 1) return std::nullopt;
  Bytes sources = world.is_root() ? pack(job.sources) : Bytes();
  world.everyone().broadcast_bytes(sources);
  auto kept = job.kept;
  world.everyone().broadcast(kept);

  std::optional<engine::Battery> battery;
  world.together([&] {
    if (world.is_root()) return;
    battery.emplace(unpack<std::vector<engine::SourceFile>>(sources));
    if (kept) battery->keep(*kept);
  });
  return battery;
}

/// Returns the tasks on the ranks that received them. With NCCL that includes rank 0, so that on a
/// single card the results still depend on the broadcast.
std::optional<std::vector<arc::Task>> share_tasks(World& world, Collectives& collectives,
                                                  const Job& job) {
  if (collectives.name() == "none") return std::nullopt;
  Bytes tasks = world.is_root() ? pack(job.tasks) : Bytes();
  collectives.broadcast(tasks);
  if (world.is_root() && collectives.name() != "nccl") return std::nullopt;
  return unpack<std::vector<arc::Task>>(tasks);
}

std::uint64_t evaluations_per_rank(World& world, std::span<const Unit> units) {
  std::uint64_t evaluations = 0;
  for (const Unit& unit : units) evaluations += unit.evaluations;
  world.everyone().broadcast(evaluations);
  return evaluations / world.size();
}

/// What one rank did, before anything is summed.
struct Share {
  io::Phases phases;
  std::uint64_t tasks = 0;
  std::vector<io::SolverTotals> totals;
};

Worker make_worker(engine::Engine& engine, const engine::AttemptOptions& attempts, Share& share) {
  share.totals.resize(engine.battery().solvers().size());
  const auto attempt = [&](const Chunk& chunk) {
    const Stopwatch working;
    Records records = engine::attempt_tasks(engine, chunk, attempts);
    count_attempts(records, share.totals);
    share.tasks += chunk.size();
    share.phases.work += working.seconds();
    return records;
  };
  const auto card_batch = [&]() -> std::uint64_t {
    return engine.device() == "cpu" ? 0 : engine.preferred_batch();
  };
  return {attempt, card_batch};
}

}  // namespace

std::optional<io::RunResult> run_job(World& world, const Job& job, const Options& options,
                                     const engine::AttemptOptions& attempts,
                                     const Progress& progress) {
  Share share;
  io::Phases& phases = share.phases;
  phases.start_up = world.start_up_seconds();
  phases.load = world.seconds_since_start_up();
  Stopwatch clock;

  const auto compiled = share_battery(world, job);
  const engine::Battery& battery = compiled ? *compiled : *job.battery;
  std::vector<Unit> units = units_of(job.tasks, battery.solvers().size(), attempts.all);
  phases.load += clock.lap();

  Dispatcher dispatcher(world.everyone(), progress);
  Options own_options = options;
  if (world.size() > 1) own_options.engine.tick = [&dispatcher] { dispatcher.tick(); };
  Rank rank(world, std::move(own_options), evaluations_per_rank(world, units));
  phases.start_up += clock.lap();
  const auto received = share_tasks(world, rank.collectives(), job);
  phases.load += clock.lap();
  auto engine = rank.start_engine(battery, received ? std::span(*received) : job.tasks);
  phases.start_up += clock.lap();

  io::RunResult result;
  result.records = dispatcher.run(std::move(units), make_worker(*engine, attempts, share));
  world.everyone().barrier();
  phases.wait = clock.lap() - phases.work;

  if (world.is_root() && job.summarise_lowering) result.lowering = engine->lowering_summary();
  io::RankReport report = rank.describe(*engine);
  report.statistics = result.statistics = engine->statistics();
  // Freeing a card's memory waits for the card, so it is done while NCCL cannot be stuck there.
  engine.reset();
  result.totals = std::move(share.totals);
  sum_over_ranks(rank.collectives(), result.totals, result.statistics);
  phases.gather = clock.lap();

  report.collectives = rank.collectives().name();
  report.phases = phases;
  report.tasks = share.tasks;
  result.ranks = world.everyone().gather(report);
  if (!world.is_root()) return std::nullopt;
  sum_profiles(result.ranks, result.statistics);
  result.solvers = battery.solvers();
  return result;
}

}  // namespace arcbatt::cluster
