#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <string>

#include "jobs/policy.hpp"

namespace arcbatt::jobs {

struct EvolveOptions {
  static constexpr std::uint64_t kUnlimited = std::numeric_limits<std::uint64_t>::max();

  std::string library;
  double seconds = search::kNoLimit;  ///< `DriverOptions::seconds`.
  std::uint64_t generations = kUnlimited;
  std::uint64_t evaluations = kUnlimited;  ///< For one task.
  std::uint64_t search = 0;  ///< The evaluations for a search of each task, in generation 0.
  bool without_pictures = false;
};

/// Evolves programs for the tasks until a budget is spent, and stores them in the library after
/// each round.
std::unique_ptr<Policy> evolve_policy(EvolveOptions options, std::uint64_t seed, Warn warn);

}  // namespace arcbatt::jobs
