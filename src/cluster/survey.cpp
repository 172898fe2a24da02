#include "cluster/survey.hpp"

#include <cstdint>
#include <span>

#include "cluster/group.hpp"
#include "cluster/rank.hpp"

namespace arcbatt::cluster {

std::vector<io::RankReport> survey(World& world, const Options& options) {
  constexpr std::uint64_t kLargeJob = 1'000'000'000'000;
  Rank rank(world, options, kLargeJob);
  // NCCL makes its connections at the first collective, so only that shows whether it works.
  std::uint64_t counter = 1;
  rank.collectives().sum(std::span(&counter, 1));

  const engine::Battery no_solvers(std::span<const engine::SourceFile>{});
  const auto engine = rank.start_engine(no_solvers, {});
  return world.everyone().gather(rank.describe(*engine));
}

}  // namespace arcbatt::cluster
