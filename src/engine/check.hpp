#pragma once

#include <cstdint>
#include <string>

#include "arc/task.hpp"
#include "engine/engine.hpp"

namespace arcbatt::engine {

/// What `check_solver` finds.
struct Verdict {
  bool passed = false;
  std::string why;     ///< Of a failure: the first bad pair and its cause, as "demo 2: ...".
  double seconds = 0;  ///< For all the pairs, kernels included: the best of the repeats.
};

/// What is wrong with an evaluation's `output`, or empty. `expected` is null where it is unknown.
std::string objection(const Score& score, const arc::Grid& output, const arc::Grid* expected);

/// Runs a solver on every pair of a task, `repeats` times with nothing cached. A test input
/// whose output is unknown passes if it is answered with a grid.
Verdict check_solver(Engine& engine, std::uint32_t solver, std::uint32_t task,
                     const arc::Solution& solution, int repeats);

}  // namespace arcbatt::engine
