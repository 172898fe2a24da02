#pragma once

#include <memory>
#include <string>

#include "engine/attempts.hpp"
#include "jobs/policy.hpp"

namespace arcbatt::jobs {

/// One round, which tries the battery on every task. `results` is the file that must have room for
/// the matrix, if any.
std::unique_ptr<Policy> run_policy(const engine::AttemptOptions& options, std::string results);

}  // namespace arcbatt::jobs
