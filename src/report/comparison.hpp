#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "io/results/stored_run.hpp"

namespace arcbatt::report {

/// A task has slowed if it takes this many times as long, and at least this much longer.
constexpr double kSlowRatio = 1.5;
constexpr double kSlowSeconds = 1e-3;

/// Two runs, task by task. The numbers are positions among the later run's tasks.
struct Comparison {
  /// Each task's position in the earlier run, if it is there with the same cells.
  std::vector<std::optional<std::size_t>> earlier;
  std::vector<std::size_t> gained;
  std::vector<std::size_t> lost;
  std::vector<std::size_t> slowed;     ///< By the seconds added, the most first.
  std::vector<std::size_t> quickened;  ///< Likewise.
  std::vector<std::size_t> altered;    ///< The ID is in both, with other cells.
  std::vector<std::size_t> added;
  std::vector<std::string> dropped;  ///< IDs of the earlier run alone.
};

/// By test outputs right, or by whether a program fits where the runs do not know as many.
Comparison compare(const io::StoredRun& before, const io::StoredRun& after);

}  // namespace arcbatt::report
