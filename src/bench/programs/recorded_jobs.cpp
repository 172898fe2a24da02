#include "bench/programs/recorded_jobs.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <utility>

#include "base/input_error.hpp"
#include "cluster/slicer.hpp"
#include "cluster/wire.hpp"
#include "io/results/packed_attempts.hpp"

namespace arcbatt::scale {
namespace {

using cluster::Slice;

/// A record apart from its packed attempts, with its answers.
constexpr std::uint64_t kRecordBytes = 1024;

class RunReplay {
 public:
  RunReplay(const jobs::JobState& recorded, std::uint32_t tasks, std::uint32_t copies)
      : records_(recorded.run.records),
        copies_(copies),
        solvers_(recorded.job.battery_size * copies),
        due_(tasks) {
    engine::TaskRecord all;
    for (const engine::TaskRecord& record : records_) {
      if (record.attempts.empty() || record.attempts.size() != record.counts().attempts)
        throw InputError("the job must be finished, and have all its attempts unpacked");
      std::ranges::copy(record.attempts, std::back_inserter(all.attempts));
    }
    const auto attempts = static_cast<double>(all.attempts.size());
    io::pack_attempts(all, recorded.run.solvers);
    attempt_bytes_ = static_cast<double>(all.packed[0].size) / attempts;
    const std::uint32_t first = std::min(solvers_, cluster::Slicer::kFirstSlice);
    const auto units = cluster::units_of(recorded.job.set.tasks, first, false);
    for (std::uint32_t task = 0; task < tasks; ++task) {
      firsts_.push_back({task, 0, first});
      estimates_.push_back(units[task % units.size()]);
    }
  }

  Replayed run(const Cluster& cluster) {
    cluster::Slicer slicer(firsts_, estimates_, solvers_, cluster.ranks);
    const auto next = [&]() -> std::optional<SimulatedChunk> {
      const std::vector<Slice> slices = slicer.next({});
      if (slices.empty()) return {};
      SimulatedChunk chunk{0, sizeof(Slice) * slices.size()};
      for (const Slice& slice : slices) {
        chunk.seconds += seconds_of(slice);
        chunk.result_bytes += bytes_of(slice);
      }
      chunk.file = [this, &slicer, slices] {
        for (const Slice& slice : slices) file(slice, slicer);
      };
      return chunk;
    };
    replayed_.outcome = simulate({next}, cluster.ranks, cluster.costs);
    replayed_.held_bytes += replayed_.outcome.backlog_bytes;
    return replayed_;
  }

 private:
  [[nodiscard]] const engine::TaskRecord& record_of(const Slice& slice) const {
    return records_[slice.task % records_.size()];
  }
  /// The solver after the task's fit, or the battery's end.
  [[nodiscard]] std::uint32_t end_of(const Slice& slice) const {
    return record_of(slice).attempts.size() * copies_;
  }
  /// A slice beyond the fit does not know that it is useless.
  [[nodiscard]] std::uint32_t attempts_of(const Slice& slice) const {
    return (slice.first < end_of(slice) ? std::min(slice.end, end_of(slice)) : slice.end) -
           slice.first;
  }
  [[nodiscard]] double seconds_of(const Slice& slice) const {
    return record_of(slice).seconds * attempts_of(slice) /
           static_cast<double>(record_of(slice).attempts.size());
  }
  [[nodiscard]] std::uint64_t bytes_of(const Slice& slice) const {
    return kRecordBytes + std::llround(attempt_bytes_ * attempts_of(slice));
  }

  void file(const Slice& slice, cluster::Slicer& slicer) {
    const bool is_useful = slice.first < end_of(slice);
    slicer.observe(slice.task, attempts_of(slice), seconds_of(slice),
                   is_useful && slice.end >= end_of(slice));
    if (is_useful) replayed_.useful += seconds_of(slice);
    early_.emplace(std::pair(slice.task, slice.first), slice);
    held_ += bytes_of(slice);
    replayed_.held_bytes = std::max(replayed_.held_bytes, held_);
    while (const auto next = early_.extract({slice.task, due_[slice.task]})) {
      due_[slice.task] = next.mapped().end;
      held_ -= bytes_of(next.mapped()) - kRecordBytes;
    }
  }

  std::span<const engine::TaskRecord> records_;
  std::uint32_t copies_;
  std::uint32_t solvers_;
  double attempt_bytes_ = 0;
  std::vector<Slice> firsts_;
  std::vector<cluster::Unit> estimates_;
  std::vector<std::uint32_t> due_;
  std::map<std::pair<std::uint32_t, std::uint32_t>, Slice> early_;
  std::uint64_t held_ = 0;
  Replayed replayed_;
};

using Recorded = std::vector<const search::Record*>;

/// By budget, and then by its place among the shards.
const search::Record& most_like(const search::Unit& unit, const Recorded& recorded) {
  const auto place = [](search::Shard shard) { return (shard.index + 0.5) / shard.count; };
  return *std::ranges::min(recorded, {}, [&](const search::Record* record) {
    const double ratio =
        static_cast<double>(record->budget) / static_cast<double>(unit.evaluations);
    return std::pair(std::abs(std::log(ratio)), std::abs(place(record->shard) - place(unit.shard)));
  });
}

/// The tasks that have a round in shards.
std::vector<Recorded> long_searches(std::span<const search::Record> records) {
  std::map<std::uint32_t, Recorded> by_task;
  for (const search::Record& record : records) {
    if (record.budget > 0) by_task[record.task].push_back(&record);
  }
  std::vector<Recorded> searches;
  for (auto& [task, recorded] : by_task) {
    if (recorded.back()->shard.count > 1) searches.push_back(std::move(recorded));
  }
  if (searches.empty())
    throw InputError("the job has no round in shards: give it more evaluations");
  return searches;
}

Replayed replay_search(const std::vector<Recorded>& searches, std::uint32_t tasks,
                       double evaluations, const Cluster& cluster) {
  std::vector<search::TaskProgress> progress(tasks);
  std::vector<std::uint32_t> open(tasks);
  std::iota(open.begin(), open.end(), 0);
  search::Planner planner(progress, open, {.evaluations = evaluations}, cluster.ranks, 1);
  const auto next = [&]() -> std::optional<SimulatedChunk> {
    const std::vector<search::Unit> units = planner.next(search::kNoLimit);
    if (units.empty()) return {};
    const search::Unit& unit = units[0];
    const Recorded& recorded = searches[unit.task % searches.size()];
    const search::Record& like = most_like(unit, recorded);
    const double scale = static_cast<double>(unit.evaluations * like.shard.count) /
                         static_cast<double>(like.budget * unit.shard.count);
    search::Record record{unit.task, unit.round, unit.evaluations, {}, scale * like.seconds,
                          0,         unit.shard};
    record.findings.evaluations =
        std::llround(scale * static_cast<double>(like.findings.evaluations));
    const search::Record& earlier = most_like({.evaluations = 1'000'000, .earlier = {}}, recorded);
    return SimulatedChunk{record.seconds, cluster::pack(earlier).size(), cluster::pack(like).size(),
                          [&planner, &progress, record] {
                            planner.observe(record);
                            progress[record.task].add(record);
                          }};
  };
  const Outcome outcome = simulate({next, false}, cluster.ranks, cluster.costs);
  return {outcome, outcome.work, outcome.backlog_bytes};
}

}  // namespace

Replayed replay_run(const jobs::JobState& recorded, std::uint32_t tasks, std::uint32_t copies,
                    const Cluster& cluster) {
  return RunReplay(recorded, tasks, copies).run(cluster);
}

Replayed replay_solve(std::span<const search::Record> records, std::uint32_t tasks,
                      double task_seconds, const Cluster& cluster) {
  const std::vector<Recorded> searches = long_searches(records);
  // A first replay measures what an evaluation costs.
  const double guess = task_seconds / search::kUsualEvaluationSeconds;
  const double taken = replay_search(searches, tasks, guess, cluster).useful / tasks;
  return replay_search(searches, tasks, guess * task_seconds / taken, cluster);
}

}  // namespace arcbatt::scale
