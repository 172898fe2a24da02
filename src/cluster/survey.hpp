#pragma once

#include <vector>

#include "cluster/options.hpp"
#include "cluster/world.hpp"
#include "io/results/run_result.hpp"

namespace arcbatt::cluster {

/// Sets the ranks up as for a large job, and reports what each would use. All ranks call it,
/// inside `World::run`; rank 0 gets the reports, in rank order, and the others none.
std::vector<io::RankReport> survey(World& world, const Options& options);

}  // namespace arcbatt::cluster
