#include "cluster/scheduler.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace arcbatt::cluster {
namespace {

/// A rank holds two chunks, and they should come to half of its share of what is left: costs are
/// only estimates, and the other half evens them out.
constexpr std::uint64_t kChunksPerShare = 4;

}  // namespace

std::vector<Unit> units_of(std::span<const arc::Task> tasks, std::size_t solvers, bool all) {
  std::vector<Unit> units;
  units.reserve(tasks.size());
  for (const arc::Task& task : tasks) {
    const std::size_t grids = all ? task.demos.size() : std::min<std::size_t>(task.demos.size(), 1);
    Unit unit{0, solvers * grids};
    for (std::size_t i = 0; i < grids; ++i) unit.cost += task.demos[i].input.cells.size();
    units.push_back(unit);
  }
  return units;
}

std::uint64_t evaluations_of(std::span<const Unit> units) {
  std::uint64_t evaluations = 0;
  for (const Unit& unit : units) evaluations += unit.evaluations;
  return evaluations;
}

Scheduler::Scheduler(std::vector<Unit> units, int ranks)
    : units_(std::move(units)),
      order_(units_.size()),
      ranks_(ranks),
      total_evaluations_(evaluations_of(units_)) {
  std::iota(order_.begin(), order_.end(), 0);
  std::stable_sort(order_.begin(), order_.end(), [this](std::uint32_t a, std::uint32_t b) {
    return units_[a].cost > units_[b].cost;
  });
  for (const Unit& unit : units_) cost_left_ += unit.cost;
}

Chunk Scheduler::next(std::uint64_t card_batch, std::size_t most_units) {
  // A lone rank has nobody to finish level with.
  const std::uint64_t most_cost =
      ranks_ == 1 ? cost_left_ : cost_left_ / (kChunksPerShare * ranks_);
  // One card does not swallow a job that is too small to fill them all.
  const std::uint64_t fill = std::min(card_batch, total_evaluations_ / ranks_);

  Chunk chunk;
  Unit sum;
  for (; handed_out_ < order_.size(); ++handed_out_) {
    const Unit& unit = units_[order_[handed_out_]];
    sum.cost += unit.cost;
    sum.evaluations += unit.evaluations;
    const bool card_has_room = fill > 0 && sum.evaluations <= fill;
    const bool within_share =
        sum.cost <= most_cost && sum.evaluations <= kMostEvaluations && chunk.size() < most_units;
    if (!chunk.empty() && !card_has_room && !within_share) break;
    chunk.push_back(order_[handed_out_]);
    cost_left_ -= unit.cost;
  }
  return chunk;
}

}  // namespace arcbatt::cluster
