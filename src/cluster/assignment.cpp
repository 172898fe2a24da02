#include "cluster/assignment.hpp"

#include <algorithm>
#include <numeric>
#include <set>
#include <string_view>
#include <utility>

namespace arcbatt::cluster {

std::vector<std::optional<std::size_t>> assign_cards(std::span<const CardView> views) {
  // Ranks with the least choice pick first, so that one with more does not take their only card.
  std::vector<std::size_t> order(views.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) {
    return std::pair(views[a].uuids.size(), views[a].local_rank) <
           std::pair(views[b].uuids.size(), views[b].local_rank);
  });

  std::vector<std::optional<std::size_t>> cards(views.size());
  std::set<std::string_view> taken;
  for (const std::size_t rank : order) {
    const CardView& view = views[rank];
    for (std::size_t step = 0; step < view.uuids.size() && !cards[rank]; ++step) {
      const std::size_t card = (view.local_rank + step) % view.uuids.size();
      if (taken.insert(view.uuids[card]).second) cards[rank] = card;
    }
  }
  return cards;
}

}  // namespace arcbatt::cluster
