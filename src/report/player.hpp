#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "arc/task.hpp"
#include "engine/engine.hpp"

namespace arcbatt::report {

/// A demo or a test of a task.
struct TaskPair {
  bool is_demo = true;
  std::size_t number = 1;  ///< Among its kind, from 1.
  const arc::Grid* input = nullptr;
  const arc::Grid* expected = nullptr;  ///< Null where it is unknown.
};

/// The demos, then the tests.
std::vector<TaskPair> pairs_of(const arc::Task& task, const arc::Solution& solution);

/// What a solver gave for a pair.
struct Output {
  arc::Grid grid;         ///< Empty if it gave none.
  std::string objection;  ///< Empty if it is right, or is an answer where none is known.
};

bool same_shape(const arc::Grid& a, const arc::Grid& b);
/// Of `expected`'s cells. With another shape, all are wrong.
std::size_t wrong_cells(const arc::Grid& output, const arc::Grid& expected);

/// The solver's output for each of the task's pairs.
std::vector<Output> play(engine::Engine& engine, std::uint32_t solver, std::uint32_t task,
                         std::span<const TaskPair> exercises);

/// Of `solvers`, which must not be empty, the first with the most demos right and then the largest
/// share of cells. Only those that do best on the first demo are tried on the others.
std::uint32_t nearest_solver(engine::Engine& engine, std::span<const std::uint32_t> solvers,
                             std::uint32_t task);

}  // namespace arcbatt::report
