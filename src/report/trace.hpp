#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "arc/task.hpp"
#include "engine/battery.hpp"
#include "lang/limits.hpp"
#include "report/value_drawing.hpp"

namespace arcbatt::report {

/// One value that a solver computes.
struct TraceStep {
  std::uint32_t line = 0;
  std::string name;  ///< What it is assigned to, "return", or empty for a call within another.
  std::string expression;
  bool is_used = true;  ///< If not, the result does not depend on it, and a run skips it.
  ValueDrawing value;
  std::string failure;  ///< Why there is no value, or empty.
  std::string sentence{};
};

/// The values of `solver`, which is among `sources`, in the order of their making. They end at the
/// failure that ends the solver. Of ordinary Python, they are the first that its own lines assign.
std::vector<TraceStep> trace_solver(std::span<const engine::SourceFile> sources,
                                    const engine::Battery& battery, const engine::Solver& solver,
                                    const arc::Task& task, const arc::Grid& input,
                                    const lang::Limits& budget);

}  // namespace arcbatt::report
