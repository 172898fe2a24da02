#include "search/shard.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace arcbatt::search {

std::pair<std::size_t, std::size_t> Shard::narrow(std::span<const double> weights) {
  std::size_t first = 0;
  while (weights.size() > 1 && count > 1) {
    const double all = std::accumulate(weights.begin(), weights.end(), 0.0);
    const std::uint32_t half = count / 2;
    // The cut that leaves the front's weight nearest to what half of the shards can do.
    std::size_t cut = 1;
    double front = weights[0];
    while (cut + 1 < weights.size() && front + weights[cut] / 2 < all * half / count)
      front += weights[cut++];
    const auto ahead =
        static_cast<std::uint32_t>(std::clamp(std::round(count * front / all), 1.0, count - 1.0));
    if (index < ahead) {
      weights = weights.first(cut);
      count = ahead;
    } else {
      weights = weights.subspan(cut);
      first += cut;
      index -= ahead;
      count -= ahead;
    }
  }
  return {first, first + weights.size()};
}

std::uint32_t shards_for(double evaluations) {
  // Shards repeat some of each other's work, which a short round cannot afford.
  constexpr double kLeastDivided = 2.5e6;
  // Their number and their budgets both grow as the root, up to some seconds each.
  constexpr double kGrain = 200e3;
  constexpr double kLargestShard = 4e6;
  if (evaluations < kLeastDivided) return 1;
  const double count = std::max(std::sqrt(evaluations / kGrain), evaluations / kLargestShard);
  return static_cast<std::uint32_t>(std::min<double>(std::ceil(count), kMostShards));
}

}  // namespace arcbatt::search
