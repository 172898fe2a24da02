#pragma once

#include "search/searcher.hpp"
#include "tests/card/rig.hpp"

namespace arcbatt::engine {

constexpr std::uint64_t kLayeredEvaluations = 3000;

/// A grid with a 1 and a 2, and the same with 3s round the first and 4s below the second.
inline arc::Pair layered_pair(int one, int two) {
  constexpr int kSize = 6;
  arc::Grid input{kSize, kSize, std::vector<std::int8_t>(kSize * kSize)};
  input.cells[one] = 1;
  input.cells[two] = 2;
  arc::Grid output = input;
  for (const int step : {-kSize, -1, 1, kSize}) output.cells[one + step] = 3;
  for (int cell = two + kSize; cell < kSize * kSize; cell += kSize) output.cells[cell] = 4;
  return {input, output};
}

/// No one value answers it, so it needs both enumeration and learning.
inline arc::Task layered_task() {
  return {"layered",
          {layered_pair(7, 10), layered_pair(22, 1), layered_pair(26, 17)},
          {layered_pair(15, 6).input}};
}

inline void expect_layered_answer(const search::Findings& found) {
  ASSERT_FALSE(found.candidates.empty());
  EXPECT_EQ(found.candidates[0].stage, search::Stage::kComposition);
  EXPECT_TRUE(found.candidates[0].answers[0] == layered_pair(15, 6).output);
}

/// Without the rules, which run on the host.
inline search::Findings searched(Engine& engine, std::uint32_t task, std::uint64_t evaluations) {
  search::Options options;
  options.stages.remove(search::Stage::kRules);
  return search::Searcher(engine, options).search({task, 1, evaluations, {}});
}

}  // namespace arcbatt::engine
