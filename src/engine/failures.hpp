#pragma once

#include "dsl/failure.hpp"
#include "engine/engine.hpp"

namespace arcbatt::engine {

inline Fault fault_of(const dsl::Failure& failure) {
  return {failure.line, failure.primitive, static_cast<std::uint16_t>(failure.reason)};
}

inline Score score_of(const dsl::Failure& failure) {
  Score score;
  score.outcome = failure.reason == dsl::Reason::kDeadline ? Outcome::kTimedOut
                  : dsl::is_limit(failure.reason)          ? Outcome::kOverBudget
                                                           : Outcome::kFailed;
  score.fault = fault_of(failure);
  return score;
}

}  // namespace arcbatt::engine
