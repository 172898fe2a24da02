#include "search/confidence.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "learn/network.hpp"

namespace arcbatt::search {
namespace {

// Before the learned ranking corrects it, a fit of so many bits is about as often right as wrong.
constexpr double kEvenDoubt = 57;
constexpr double kBitsToHalveOdds = 6;

double odds_of(const Candidate& candidate) {
  return learn::odds((kEvenDoubt - doubt(candidate)) / kBitsToHalveOdds);
}

}  // namespace

double doubt_for(double log_odds) { return kEvenDoubt - kBitsToHalveOdds * log_odds; }

std::vector<RankedAnswer> rank_answers(const Candidates& candidates, std::size_t test_input) {
  std::vector<RankedAnswer> answers;
  double total = 1;
  for (std::size_t n = 0; n < candidates.size(); ++n) {
    const arc::Grid& grid = candidates[n].answers[test_input];
    if (grid.cells.empty()) continue;
    auto same = std::ranges::find_if(answers, [&](const RankedAnswer& earlier) {
      return candidates[earlier.candidate].answers[test_input] == grid;
    });
    if (same == answers.end()) same = answers.insert(same, {n, 0});
    same->confidence += odds_of(candidates[n]);
    total += odds_of(candidates[n]);
  }
  for (RankedAnswer& answer : answers) answer.confidence /= total;
  std::ranges::stable_sort(answers, std::greater(), &RankedAnswer::confidence);
  return answers;
}

double need_of_search(const Candidates& candidates) {
  constexpr double kSure = 0.01;
  constexpr double kUnsure = 0.6;
  double total = 1;
  for (const Candidate& candidate : candidates) total += odds_of(candidate);
  // Either of two answers may be the right one.
  double risk = 1;
  for (std::size_t n = 0; n < 2 && n < candidates.size(); ++n)
    risk -= odds_of(candidates[n]) / total;
  return std::clamp((risk - kSure) / (kUnsure - kSure), 0.0, 1.0);
}

}  // namespace arcbatt::search
