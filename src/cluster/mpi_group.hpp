#pragma once

#include <memory>

#include "cluster/group.hpp"

namespace arcbatt::cluster {

/// All the ranks that a launcher has started. MPI starts only if there are several, and ends with
/// the group.
std::unique_ptr<Group> join_ranks();

}  // namespace arcbatt::cluster
