#include "engine/check.hpp"

#include <algorithm>
#include <utility>

#include "base/stopwatch.hpp"

namespace arcbatt::engine {
namespace {

std::string shape_of(const arc::Grid& grid) {
  return std::to_string(grid.height) + "x" + std::to_string(grid.width);
}

void note_bad_pair(Verdict& verdict, const std::string& list, std::size_t number,
                   const std::string& why) {
  constexpr std::size_t kMostFurtherCauses = 4;
  if (verdict.passed || verdict.more_why.size() < kMostFurtherCauses) {
    (verdict.passed ? verdict.why : verdict.more_why.emplace_back()) =
        list + " " + std::to_string(number) + ": " + why;
  }
  verdict.passed = false;
  std::vector<PairRun>& runs = verdict.bad_pairs;
  if (runs.empty() || runs.back().last + 1 != number || runs.back().list != list) {
    runs.push_back({list, number});
  }
  runs.back().last = number;
}

}  // namespace

std::string objection(const Score& score, const arc::Grid& output, const arc::Grid* expected) {
  if (score.fault != Fault{}) return describe(score.fault);
  if (output.cells.empty()) return "the result is not a grid";
  if (expected == nullptr) return arc::is_picture(output) ? "" : "a colour is outside 0 to 9";
  if (output.height != expected->height || output.width != expected->width) {
    return "the result is " + shape_of(output) + ", not " + shape_of(*expected);
  }
  const auto first =
      std::ranges::mismatch(output.cells, expected->cells).in1 - output.cells.begin();
  std::size_t wrong = 0;
  for (std::size_t n = 0; n < output.cells.size(); ++n) {
    wrong += output.cells[n] != expected->cells[n] ? 1 : 0;
  }
  if (wrong == 0) return {};
  return std::to_string(wrong) + " of " + std::to_string(output.cells.size()) +
         " cells differ; the first, (" + std::to_string(first / output.width) + ", " +
         std::to_string(first % output.width) + "), is " + std::to_string(output.cells[first]) +
         ", not " + std::to_string(expected->cells[first]);
}

Verdict check_solver(Engine& engine, std::uint32_t solver, std::uint32_t task,
                     const arc::Solution& solution, int repeats,
                     std::span<const PairList> further) {
  const std::vector<arc::Pair>& demos = engine.tasks()[task].demos;
  std::vector<Evaluation> batch(demos.size() + engine.tasks()[task].test_inputs.size());
  for (std::uint32_t grid = 0; grid < batch.size(); ++grid) batch[grid] = {solver, task, grid};
  std::vector<Score> scores;
  std::vector<arc::Grid> outputs;
  engine.prepare(batch);

  // The first time goes pair by pair, so that a solver past its budget costs one budget.
  std::vector<Score> one_score;
  std::vector<arc::Grid> one_output;
  Stopwatch watch;
  for (const Evaluation& evaluation : batch) {
    engine.evaluate({&evaluation, 1}, one_score, &one_output);
    scores.push_back(one_score[0]);
    outputs.push_back(std::move(one_output[0]));
    if (one_score[0].outcome == Outcome::kOverBudget) break;
  }
  Verdict verdict{true, {}, static_cast<double>(watch.lap()) * 1e-9};
  for (int repeat = 1; repeat < repeats && scores.size() == batch.size(); ++repeat) {
    engine.evaluate(batch, scores, &outputs);
    verdict.seconds = std::min(verdict.seconds, static_cast<double>(watch.lap()) * 1e-9);
  }
  verdict.untried = batch.size() - scores.size();

  std::vector<PairList> lists{{"demo", demos.size()}, {"test", batch.size() - demos.size()}};
  for (const PairList& list : further) lists[1].second -= lists.emplace_back(list).second;
  std::size_t grid = 0;
  for (const auto& [list, size] : lists) {
    for (std::size_t number = 1; number <= size && grid < scores.size(); ++number, ++grid) {
      const arc::Grid* expected = grid < demos.size() ? &demos[grid].output : nullptr;
      if (expected == nullptr && grid - demos.size() < solution.size()) {
        if (const auto& known = solution[grid - demos.size()]) expected = &*known;
      }
      const std::string why = objection(scores[grid], outputs[grid], expected);
      if (!why.empty()) note_bad_pair(verdict, list, number, why);
    }
  }
  return verdict;
}

}  // namespace arcbatt::engine
