#pragma once

#include <cstdint>
#include <memory>

#include "jobs/policy.hpp"

namespace arcbatt::jobs {

struct SolveOptions {
  /// For each task, when no limit at all is given: about a second.
  static constexpr std::uint64_t kDefaultEvaluations = 500'000;

  double seconds = search::kNoLimit;  ///< `DriverOptions::seconds`.
  search::TaskLimits limits;
  std::uint64_t memory = std::uint64_t{2} << 30;  ///< For one rank.
  search::Stages stages;
};

/// The battery, and then rounds of search until the limits or the tasks' needs end them.
std::unique_ptr<Policy> solve_policy(const SolveOptions& options);

}  // namespace arcbatt::jobs
