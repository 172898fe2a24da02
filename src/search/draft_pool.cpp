#include "search/draft_pool.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "search/pairs.hpp"

namespace arcbatt::search {
namespace {

constexpr std::size_t kCapacity = 256;
constexpr DraftPool::Taste kKeepersTaste{40, 0};
constexpr double kBitsForTry = 25;

double doubt(const DraftPool::Member& member, DraftPool::Taste taste) {
  return member.draft.bits + taste.wrong * std::sqrt(member.wrong) +
         taste.spoiled * std::sqrt(member.spoiled) + kBitsForTry * member.tries;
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

std::size_t cells_spoiled(const Problem& task, const Draft& draft) {
  std::size_t count = 0;
  for (std::size_t n = 0; task.keeps_shape() && n < task.demos(); ++n) {
    const auto& output = task.outputs[n].cells;
    for (std::size_t cell = 0; cell < output.size(); ++cell) {
      const bool was_right = task.inputs[n].cells[cell] == output[cell];
      count += was_right && draft.grids[n].cells[cell] != output[cell] ? 1 : 0;
    }
  }
  return count;
}

}  // namespace

DraftPool::DraftPool(const Problem& task)
    : task_(task), scale_(static_cast<double>(cells_to_explain(task))) {}

void DraftPool::offer(Draft draft) {
  const auto is_searchable = [](const arc::Grid& grid) {
    return ops::is_allowed_shape(grid.height, grid.width);
  };
  if (draft.cells_wrong == 0 || draft.grids == task_.inputs ||
      !std::ranges::all_of(draft.grids, is_searchable)) {
    return;
  }
  for (Member& member : members_) {
    if (member.draft.cells_wrong != draft.cells_wrong || member.draft.grids != draft.grids)
      continue;
    if (draft.bits < member.draft.bits) member.draft = std::move(draft);
    return;
  }
  const double wrong = static_cast<double>(draft.cells_wrong) / scale_;
  const double spoiled = static_cast<double>(cells_spoiled(task_, draft)) / scale_;
  members_.push_back({std::move(draft), wrong, spoiled});
  if (members_.size() <= kCapacity) return;
  members_.erase(std::ranges::max_element(
      members_, {}, [](const Member& member) { return doubt(member, kKeepersTaste); }));
}

DraftPool::Member* DraftPool::choose(Taste taste, double most_bits) {
  Member* best = nullptr;
  for (Member& member : members_) {
    if (member.draft.bits >= most_bits) continue;
    if (best == nullptr || doubt(member, taste) < doubt(*best, taste)) best = &member;
  }
  return best;
}

}  // namespace arcbatt::search
