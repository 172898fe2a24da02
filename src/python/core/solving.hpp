#pragma once

#include <cstdint>

#include "arc/task.hpp"
#include "engine/options.hpp"
#include "search/answers.hpp"
#include "search/rounds.hpp"

namespace arcbatt::python {

/// The embedded battery and then rounds of search, as `arcbatt solve` runs them for one task. One
/// of the limits must be finite. A test input gets up to `top` answers, and their programs are
/// readable.
search::Answers solve(const arc::Task& task, const search::TaskLimits& limits, std::size_t top,
                      const engine::Options& options);

}  // namespace arcbatt::python
