#include "search/near_miss_pool.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "search/pairs.hpp"

namespace arcbatt::search {
namespace {

constexpr std::size_t kCapacity = 256;
constexpr NearMissPool::Weights kKeepersWeights{40, 0};
constexpr double kBitsForTry = 25;

double doubt(const NearMissPool::Member& member, NearMissPool::Weights weights) {
  return member.near_miss.bits + weights.wrong * std::sqrt(member.wrong) +
         weights.spoiled * std::sqrt(member.spoiled) + kBitsForTry * member.tries;
}

/// The cells that are wrong in the inputs, or in grids of the commonest colour if that is nearer.
std::size_t cells_to_explain(const Problem& task) {
  std::size_t changed = 0;
  std::size_t drawn = 0;
  for (std::size_t n = 0; n < task.demos(); ++n) {
    const ops::Census census(task.outputs[n]);
    changed += cells_wrong(task.inputs[n], task.outputs[n]);
    drawn += task.outputs[n].cells.size() - census.counts[census.commonest()];
  }
  return std::max<std::size_t>(std::min(changed, drawn), 1);
}

std::size_t cells_spoiled(const Problem& task, const NearMiss& near_miss) {
  std::size_t count = 0;
  for (std::size_t n = 0; task.keeps_shape() && n < task.demos(); ++n) {
    const auto& output = task.outputs[n].cells;
    for (std::size_t cell = 0; cell < output.size(); ++cell) {
      const bool was_right = task.inputs[n].cells[cell] == output[cell];
      count += was_right && near_miss.grids[n].cells[cell] != output[cell] ? 1 : 0;
    }
  }
  return count;
}

}  // namespace

NearMissPool::NearMissPool(const Problem& task)
    : task_(task), scale_(static_cast<double>(cells_to_explain(task))) {}

void NearMissPool::offer(NearMiss near_miss) {
  const auto is_searchable = [](const arc::Grid& grid) {
    return ops::is_allowed_shape(grid.height, grid.width);
  };
  if (near_miss.cells_wrong == 0 || near_miss.grids == task_.inputs ||
      !std::ranges::all_of(near_miss.grids, is_searchable)) {
    return;
  }
  for (Member& member : members_) {
    if (member.near_miss.cells_wrong != near_miss.cells_wrong ||
        member.near_miss.grids != near_miss.grids)
      continue;
    if (near_miss.bits < member.near_miss.bits) member.near_miss = std::move(near_miss);
    return;
  }
  const double wrong = static_cast<double>(near_miss.cells_wrong) / scale_;
  const double spoiled = static_cast<double>(cells_spoiled(task_, near_miss)) / scale_;
  members_.push_back({std::move(near_miss), wrong, spoiled});
  if (members_.size() <= kCapacity) return;
  members_.erase(std::ranges::max_element(
      members_, {}, [](const Member& member) { return doubt(member, kKeepersWeights); }));
}

NearMissPool::Member* NearMissPool::choose(Weights weights, double most_bits) {
  Member* best = nullptr;
  for (Member& member : members_) {
    if (member.near_miss.bits >= most_bits) continue;
    if (best == nullptr || doubt(member, weights) < doubt(*best, weights)) best = &member;
  }
  return best;
}

}  // namespace arcbatt::search
