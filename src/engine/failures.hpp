#pragma once

#include "engine/engine.hpp"
#include "lang/failure.hpp"

namespace arcbatt::engine {

inline Fault fault_of(const lang::Failure& failure) {
  return {failure.line, failure.primitive, static_cast<std::uint16_t>(failure.reason)};
}

inline Score score_of(const lang::Failure& failure) {
  Score score;
  score.outcome = failure.reason == lang::Reason::kDeadline ? Outcome::kTimedOut
                  : lang::is_limit(failure.reason)          ? Outcome::kOverBudget
                                                            : Outcome::kFailed;
  score.fault = fault_of(failure);
  return score;
}

}  // namespace arcbatt::engine
