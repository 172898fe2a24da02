#include "search/answers.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <string>
#include <utility>

namespace arcbatt::search {
namespace {

double share_right(const arc::Grid& grid, const arc::Grid& output) {
  if (grid.height != output.height || grid.width != output.width) return 0;
  return std::inner_product(grid.cells.begin(), grid.cells.end(), output.cells.begin(), 0.0,
                            std::plus(), std::equal_to()) /
         static_cast<double>(output.cells.size());
}

/// The program that returns a black square of `side`, or for 0 its input.
Candidate fallback(const arc::Task& task, int side) {
  const arc::Grid square{side, side, std::vector<std::int8_t>(side * side)};
  const std::string size = std::to_string(side);
  Candidate candidate;
  candidate.source = "def solve(I):\n    return " +
                     (side == 0 ? "I" : "canvas(0, (" + size + ", " + size + "))") + "\n";
  for (const arc::Pair& demo : task.demos) {
    const double right = share_right(side == 0 ? demo.input : square, demo.output);
    candidate.demos_wrong += right < 1 ? 1 : 0;
    candidate.cells_right += static_cast<float>(right / static_cast<double>(task.demos.size()));
  }
  for (const arc::Grid& input : task.test_inputs) {
    candidate.answers.push_back(side == 0 ? input : square);
  }
  return candidate;
}

}  // namespace

bool has_oversize_grid(const arc::Task& task) {
  return std::ranges::any_of(task.test_inputs, is_oversize) ||
         std::ranges::any_of(task.demos, [](const arc::Pair& demo) {
           return is_oversize(demo.input) || is_oversize(demo.output);
         });
}

std::vector<arc::Grid> Answers::grids(int attempt) const {
  std::vector<arc::Grid> grids;
  grids.reserve(choices.size());
  for (std::size_t test = 0; test < choices.size(); ++test) {
    grids.push_back(programs[program_for(test, attempt)].answers[test]);
  }
  return grids;
}

std::string_view Answers::origin(std::size_t program) const {
  return program < found ? stage_name(programs[program].stage) : "fallback";
}

bool Answers::fits() const { return std::ranges::any_of(programs, &Candidate::fits); }

Answers answer_task(const arc::Task& task, Candidates candidates, std::size_t most) {
  if (!has_oversize_grid(task)) {
    for (Candidate& candidate : candidates) {
      std::ranges::replace_if(candidate.answers, is_oversize, arc::Grid());
    }
  }
  Answers answers;
  for (std::size_t test = 0; test < task.test_inputs.size(); ++test) {
    answers.choices.push_back(rank_answers(candidates, test));
  }
  const std::size_t found = candidates.size();
  // The two squares differ, whatever else there is.
  for (const int side : {0, 1, 2}) candidates.push_back(fallback(task, side));

  std::vector<bool> is_used(candidates.size());
  is_used[0] = task.test_inputs.empty();
  for (std::size_t test = 0; test < task.test_inputs.size(); ++test) {
    std::vector<RankedAnswer>& ranked = answers.choices[test];
    ranked.resize(std::min(ranked.size(), std::max<std::size_t>(most, 2)));
    for (std::size_t n = found; ranked.size() < 2; ++n) {
      const arc::Grid& grid = candidates[n].answers[test];
      if (ranked.empty() || grid != candidates[ranked[0].candidate].answers[test]) {
        ranked.push_back({n, 0});
      }
    }
    for (RankedAnswer& answer : ranked) {
      is_used[answer.candidate] = true;
      // Six decimals are written and read back exactly.
      answer.confidence = std::floor(answer.confidence * 1e6) / 1e6;
    }
  }
  std::vector<std::size_t> places(candidates.size());
  for (std::size_t n = 0; n < candidates.size(); ++n) {
    if (!is_used[n]) continue;
    places[n] = answers.programs.size();
    answers.programs.push_back(std::move(candidates[n]));
    if (n < found) ++answers.found;
  }
  for (std::vector<RankedAnswer>& ranked : answers.choices) {
    for (RankedAnswer& answer : ranked) answer.candidate = places[answer.candidate];
  }
  return answers;
}

}  // namespace arcbatt::search
