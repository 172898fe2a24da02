#pragma once

#include <cstddef>
#include <vector>

#include "search/candidate.hpp"

namespace arcbatt::search {

/// One answer to a test input.
struct RankedAnswer {
  std::size_t candidate = 0;  ///< The position of the likeliest candidate that gives it.
  double confidence = 0;      ///< The probability that it is right.
};

/// The different answers that a task's ranked candidates give to a test input, the likeliest first.
/// Their confidences sum to at most 1. A candidate that gives no picture there has no part in them.
std::vector<RankedAnswer> rank_answers(const Candidates& candidates, std::size_t test_input);

/// The doubt of a candidate whose odds against all answers that nobody gives are 2 to this power.
double doubt_for(double log_odds);

/// How much of a round's budget the task deserves, from 1 when nothing fits to 0 when more search
/// would hardly change the answers.
double need_of_search(const Candidates& candidates);

}  // namespace arcbatt::search
