#include "search/confidence.hpp"

#include <algorithm>
#include <cmath>

namespace arcbatt::search {
namespace {

/// Of being right, against all answers that no candidate gives.
double odds_of(const Candidate& candidate) {
  constexpr double kEvenDoubt = 57;
  constexpr double kBitsToFactorE = 9;
  // A program that misses a demo is right about once in fifty, however near it comes.
  constexpr double kMissOdds = 0.02;
  constexpr double kMissBitsToFactorE = 400;
  const double bits = doubt(candidate);
  return std::max(std::exp((kEvenDoubt - bits) / kBitsToFactorE),
                  kMissOdds * std::exp(-bits / kMissBitsToFactorE));
}

}  // namespace

std::vector<RankedAnswer> rank_answers(const Candidates& candidates, std::size_t test_input) {
  std::vector<RankedAnswer> answers;
  double total = 1;
  for (std::size_t n = 0; n < candidates.size(); ++n) {
    const arc::Grid& grid = candidates[n].answers[test_input];
    const auto gives_it = [&](const RankedAnswer& earlier) {
      return candidates[earlier.candidate].answers[test_input] == grid;
    };
    if (grid.cells.empty() || std::ranges::any_of(answers, gives_it)) continue;
    answers.push_back({n, odds_of(candidates[n])});
    total += answers.back().confidence;
  }
  for (RankedAnswer& answer : answers) answer.confidence /= total;
  return answers;
}

}  // namespace arcbatt::search
