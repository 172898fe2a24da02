#include "report/player.hpp"

#include <algorithm>
#include <tuple>

#include "engine/check.hpp"

namespace arcbatt::report {
namespace {

/// How many solvers that miss the first demo are still tried on the others.
constexpr std::size_t kFinalists = 16;

struct Contender {
  std::uint32_t solver = 0;
  std::size_t position = 0;
  std::size_t demos_right = 0;
  double shares = 0;
  std::size_t values = 0;  ///< Demos on which it did not fail.

  [[nodiscard]] bool beats(const Contender& other) const {
    return std::tie(demos_right, shares, values, other.position) >
           std::tie(other.demos_right, other.shares, other.values, position);
  }
};

}  // namespace

std::vector<TaskPair> pairs_of(const arc::Task& task, const arc::Solution& solution) {
  std::vector<TaskPair> exercises;
  exercises.reserve(task.demos.size() + task.test_inputs.size());
  for (const arc::Pair& demo : task.demos) {
    exercises.push_back({true, exercises.size() + 1, &demo.input, &demo.output});
  }
  for (std::size_t n = 0; n < task.test_inputs.size(); ++n) {
    const std::optional<arc::Grid>& output = solution[n];
    exercises.push_back({false, n + 1, &task.test_inputs[n], output ? &*output : nullptr});
  }
  return exercises;
}

bool same_shape(const arc::Grid& a, const arc::Grid& b) {
  return a.height == b.height && a.width == b.width;
}

std::size_t wrong_cells(const arc::Grid& output, const arc::Grid& expected) {
  if (!same_shape(output, expected)) return expected.cells.size();
  std::size_t wrong = 0;
  for (std::size_t n = 0; n < output.cells.size(); ++n) {
    wrong += output.cells[n] != expected.cells[n] ? 1 : 0;
  }
  return wrong;
}

std::vector<Output> play(engine::Engine& engine, std::uint32_t solver, std::uint32_t task,
                         std::span<const TaskPair> exercises) {
  std::vector<engine::Evaluation> batch(exercises.size());
  for (std::uint32_t grid = 0; grid < batch.size(); ++grid) batch[grid] = {solver, task, grid};
  std::vector<engine::Score> scores;
  std::vector<arc::Grid> grids;
  engine.evaluate(batch, scores, &grids);
  std::vector<Output> outputs(batch.size());
  for (std::size_t n = 0; n < batch.size(); ++n) {
    outputs[n].objection = engine::objection(scores[n], grids[n], exercises[n].expected);
    outputs[n].grid = std::move(grids[n]);
  }
  return outputs;
}

std::uint32_t nearest_solver(engine::Engine& engine, std::span<const std::uint32_t> solvers,
                             std::uint32_t task) {
  std::vector<Contender> field;
  for (const std::uint32_t solver : solvers) field.push_back({solver, field.size()});
  const std::vector<arc::Pair>& demos = engine.tasks()[task].demos;
  std::vector<engine::Evaluation> batch;
  std::vector<engine::Score> scores;
  for (std::uint32_t demo = 0; demo < demos.size() && field.size() > 1; ++demo) {
    batch.clear();
    for (const Contender& contender : field) batch.push_back({contender.solver, task, demo});
    engine.evaluate(batch, scores);
    const auto cells = static_cast<double>(demos[demo].output.cells.size());
    for (std::size_t n = 0; n < field.size(); ++n) {
      field[n].demos_right += scores[n].outcome == engine::Outcome::kRight ? 1 : 0;
      field[n].shares += scores[n].cells_right / cells;
      field[n].values += scores[n].fault == engine::Fault{} ? 1 : 0;
    }
    std::ranges::sort(field, &Contender::beats);
    while (field.size() > kFinalists && field.back().demos_right == 0) field.pop_back();
  }
  return field.front().solver;
}

}  // namespace arcbatt::report
