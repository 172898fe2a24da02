#include "search/near_miss.hpp"

#include <algorithm>
#include <utility>

#include "search/pairs.hpp"

namespace arcbatt::search {

std::optional<NearMiss> near_miss_of(const Problem& problem, const Term& term, double bits,
                                     std::vector<arc::Grid> grids) {
  if (!std::ranges::all_of(grids, arc::is_picture)) return {};
  std::size_t wrong = 0;
  for (std::size_t n = 0; n < problem.demos(); ++n) {
    if (!ops::same_shape(grids[n], problem.outputs[n])) return {};
    wrong += cells_wrong(grids[n], problem.outputs[n]);
  }
  return NearMiss{term, bits, std::move(grids), wrong};
}

}  // namespace arcbatt::search
