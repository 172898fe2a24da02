#pragma once

#include <cstddef>
#include <vector>

#include "io/results/run_result.hpp"

namespace arcbatt::jobs {

/// A job of any length keeps at most this many stretches for a rank.
constexpr std::size_t kMostStretches = 2048;

/// Appends `stretch`. A timeline that is full first joins short neighbours of one phase.
void extend(std::vector<io::Stretch>& timeline, const io::Stretch& stretch);

}  // namespace arcbatt::jobs
