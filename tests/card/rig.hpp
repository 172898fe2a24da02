#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <string>
#include <vector>

#include "engine/engine.hpp"

namespace arcbatt::engine {

inline Battery battery_of(const SourceFile& file) { return Battery({&file, 1}); }

inline Options on(DeviceChoice device, Executor executor = Executor::kAuto) {
  Options options;
  options.device = device;
  options.card = 0;
  options.executor = executor;
  return options;
}

/// Every solver on every grid, grid by grid.
inline std::vector<Evaluation> everything(const Engine& engine) {
  std::vector<Evaluation> batch;
  for (std::uint32_t task = 0; task < engine.tasks().size(); ++task) {
    const arc::Task& grids = engine.tasks()[task];
    for (std::uint32_t grid = 0; grid < grids.demos.size() + grids.test_inputs.size(); ++grid) {
      for (std::uint32_t solver = 0; solver < engine.battery().solvers().size(); ++solver) {
        batch.push_back({solver, task, grid});
      }
    }
  }
  return batch;
}

struct Answers {
  std::vector<Score> scores;
  std::vector<arc::Grid> outputs;
};

inline Answers answers(Engine& engine, const std::vector<Evaluation>& batch, bool outputs = true) {
  Answers found;
  engine.evaluate(batch, found.scores, outputs ? &found.outputs : nullptr);
  return found;
}

/// Outputs are compared if `found` has them.
inline void expect_same(const Answers& found, const Answers& expected) {
  ASSERT_EQ(found.scores.size(), expected.scores.size());
  for (std::size_t n = 0; n < found.scores.size(); ++n) {
    ASSERT_EQ(found.scores[n].outcome, expected.scores[n].outcome) << n;
    ASSERT_EQ(found.scores[n].cells_right, expected.scores[n].cells_right) << n;
    ASSERT_TRUE(found.scores[n].fault == expected.scores[n].fault) << n;
    ASSERT_TRUE(found.outputs.empty() || found.outputs[n] == expected.outputs[n]) << n;
  }
}

/// Colours from 0 to `colors - 1`, in a pattern that no turn or mirror keeps.
inline arc::Grid pattern(int height, int width, int colors = 5) {
  arc::Grid grid{height, width, {}};
  for (int n = 0; n < height * width; ++n) {
    grid.cells.push_back(static_cast<std::int8_t>((n * n / 3 + n / width) % colors));
  }
  return grid;
}

/// Grids for `kSteps`: most stay on the board, a blank one fails, some leave the board and come
/// back, one is never on it, and one is no grid.
inline std::vector<arc::Grid> mixed_grids(int copies) {
  std::vector<arc::Grid> grids;
  for (int copy = 0; copy < copies; ++copy) {
    grids.insert(grids.end(), {pattern(3, 4 + copy % 9), pattern(2, 2, 1), pattern(20, 5),
                               pattern(7, 7), pattern(2, 40), arc::Grid{}, pattern(6, 17)});
  }
  return grids;
}

inline const std::vector<std::string> kSteps = {
    "rot90(I)", "upscale(I, 2)", "fill(I, 7, initset(first(ofcolor(I, 1))))", "downscale(I, 2)"};

/// Applies `steps`, and scores the result against the turned grids.
inline Answers pipeline(Engine& engine, const std::vector<arc::Grid>& grids,
                        const std::vector<std::string>& steps = kSteps) {
  ResidentBatch batch = engine.load(grids);
  const ResidentBatch turned = engine.apply(engine.compile("rot90(I)"), batch);
  for (const std::string& step : steps) batch = engine.apply(engine.compile(step), batch);
  Answers found;
  engine.score(batch, turned, found.scores);
  engine.fetch(batch, found.outputs);
  return found;
}

}  // namespace arcbatt::engine
