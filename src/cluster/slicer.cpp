#include "cluster/slicer.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace arcbatt::cluster {
namespace {

/// A shorter chunk costs rank 0 too much, and a kill would lose too much of a longer one.
constexpr double kShortestChunk = 0.05;
constexpr double kLongestChunk = 1;
/// Each rank should have so many chunks to come, as costs are only estimates.
constexpr double kChunksToCome = 2;
/// A slow task goes so many times as fast as it must, in order to end with the job.
constexpr double kHaste = 1.5;
/// No attempt is quicker. This also bounds the size of a slice's record.
constexpr double kShortestAttempt = 5e-7;

}  // namespace

Slicer::Slicer(const std::vector<Slice>& firsts, std::vector<Unit> estimates, std::uint32_t solvers,
               int ranks)
    : tasks_(firsts.empty() ? 0 : firsts.back().task + 1),
      scheduler_(std::move(estimates), ranks),
      solvers_(solvers),
      ranks_(ranks) {
  for (const Slice& first : firsts) {
    tasks_[first.task] = {first, first.end};
    numbers_.push_back(first.task);
  }
}

std::vector<Slice> Slicer::next(const ChunkPolicy& policy) {
  std::vector<Slice> slices;
  for (const std::uint32_t place : scheduler_.next(policy.card_batch, policy.most_units)) {
    Task& task = tasks_[numbers_[place]];
    task.slices_out = 1;
    slices.push_back(task.first);
  }
  if (!slices.empty()) return slices;

  const double length =
      std::clamp(seconds_left_ / (kChunksToCome * ranks_), kShortestChunk, kLongestChunk);
  for (double room = length; room > length / 2 && !queue_.empty();) {
    const std::uint32_t number = queue_.top().second;
    queue_.pop();
    Task& task = tasks_[number];
    task.is_queued = false;
    if (task.next == solvers_) continue;
    const double count =
        std::min<double>(std::ceil(room / task.attempt_seconds), solvers_ - task.next);
    slices.push_back({number, task.next, task.next + static_cast<std::uint32_t>(count)});
    task.next = slices.back().end;
    ++task.slices_out;
    room -= count * task.attempt_seconds;
    seconds_left_ -= count * task.attempt_seconds;
    offer(number);
  }
  return slices;
}

void Slicer::observe(std::uint32_t number, std::uint64_t attempts, double seconds, bool is_last) {
  Task& task = tasks_[number];
  seconds_left_ -= seconds_left(task);
  const double measured = std::max(
      seconds / static_cast<double>(std::max<std::uint64_t>(attempts, 1)), kShortestAttempt);
  task.attempt_seconds =
      task.attempt_seconds > 0 ? (task.attempt_seconds + measured) / 2 : measured;
  if (is_last) task.next = solvers_;
  seconds_left_ += seconds_left(task);
  --task.slices_out;
  offer(number);
}

void Slicer::offer(std::uint32_t number) {
  Task& task = tasks_[number];
  // A fit makes the slices after it useless, so a task has only as many out as it needs in order to
  // be done in good time.
  const bool has_room = task.slices_out * seconds_left_ <= kHaste * ranks_ * seconds_left(task);
  if (has_room && task.next < solvers_ && !std::exchange(task.is_queued, true))
    queue_.emplace(task.attempt_seconds, number);
}

}  // namespace arcbatt::cluster
