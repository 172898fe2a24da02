#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "arc/task.hpp"
#include "engine/engine.hpp"

namespace arcbatt::engine {

/// What a list's pairs are called, such as "demo", and how many it has.
using PairList = std::pair<std::string, std::size_t>;

/// Pairs in a row, counted from 1.
struct PairRun {
  std::string list;
  std::size_t first = 0;
  std::size_t last = 0;
};

/// What `check_solver` finds.
struct Verdict {
  bool passed = false;
  std::string why;     ///< Of a failure: the first bad pair and its cause, as "demo 2: ...".
  double seconds = 0;  ///< For all the pairs, kernels included: the best of the repeats.
  std::vector<std::string> more_why{};  ///< The same for the next few bad pairs.
  std::vector<PairRun> bad_pairs{};     ///< All of them.
  std::size_t untried = 0;              ///< The pairs after one that met a budget.
};

/// What is wrong with an evaluation's `output`, or empty. `expected` is null where it is unknown.
std::string objection(const Score& score, const arc::Grid& output, const arc::Grid* expected);

/// Runs a solver on every pair of a task, `repeats` times with nothing cached. A test input
/// whose output is unknown passes if it is answered with a grid. The last tests are those of
/// `further`.
Verdict check_solver(Engine& engine, std::uint32_t solver, std::uint32_t task,
                     const arc::Solution& solution, int repeats,
                     std::span<const PairList> further = {});

}  // namespace arcbatt::engine
