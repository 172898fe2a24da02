#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "io/json/writer.hpp"
#include "io/solver_set.hpp"
#include "report/player.hpp"
#include "report/trace.hpp"

// What `arcbatt show` has to say of one task.
namespace arcbatt::report {

struct ShowPlan {
  std::vector<std::string> names;  ///< Of the solvers to run. None means the task's own.
  /// The pairs to show, from 1. None at all means every one.
  std::vector<std::size_t> demos;
  std::vector<std::size_t> tests;
  bool trace = false;
  lang::Limits budget;
};

/// One solver on the task.
struct Performance {
  const engine::Solver* solver = nullptr;
  bool is_stand_in = false;                    ///< No solver is the task's own, and it is nearest.
  std::vector<Output> outputs;                 ///< By pair.
  std::vector<std::vector<TraceStep>> traces;  ///< Likewise, and empty where there is none.
};

/// A task's pairs, and what each solver gave for them.
struct Showing {
  const arc::Task* task = nullptr;
  std::vector<TaskPair> exercises;
  std::vector<std::size_t> shown;  ///< Positions in `exercises`.
  std::vector<Performance> performances;
};

/// Throws `InputError` if the plan names a pair that the task lacks.
Showing show_task(const arc::Task& task, const arc::Solution& solution, const ShowPlan& plan);

/// Adds the solvers' performances on `task`, the showing's place among the engine's tasks. Throws
/// `InputError` if the solver to show does not exist or does not load.
void add_solvers(Showing& showing, engine::Engine& engine, std::uint32_t task,
                 std::span<const engine::SourceFile> sources, const ShowPlan& plan);

std::string showing_text(const Showing& showing, const Terminal& terminal);
void add_showing(io::JsonWriter& json, const Showing& showing);

}  // namespace arcbatt::report
