#include "engine/records.hpp"

#include "lang/failure.hpp"
#include "lang/primitives.hpp"

namespace arcbatt::engine {

std::string outcome_name(Outcome outcome) {
  switch (outcome) {
    case Outcome::kRight: return "right";
    case Outcome::kWrong: return "wrong";
    case Outcome::kFailed: return "failed";
    case Outcome::kOverBudget: return "over_budget";
    case Outcome::kTimedOut: return "timed_out";
    case Outcome::kNoAnswer: return "no_answer";
  }
  return {};
}

std::string primitive_name(const Fault& fault) {
  return std::string(lang::primitives()[fault.primitive].name);
}

std::string reason_text(const Fault& fault) {
  return std::string(lang::reason_text(static_cast<lang::Reason>(fault.reason)));
}

std::string describe(const Fault& fault) {
  std::string text;
  if (fault.line != 0) text.append("line ").append(std::to_string(fault.line)).append(": ");
  if (fault.primitive != lang::kNoPrimitive) text.append(primitive_name(fault)).append(": ");
  return text + reason_text(fault);
}

void AttemptCounts::add(const AttemptRecord& attempt) {
  attempts += 1;
  evaluations += attempt.evaluations;
  failed += attempt.outcome == Outcome::kFailed ? 1 : 0;
  over_budget += attempt.outcome == Outcome::kOverBudget ? 1 : 0;
}

AttemptCounts TaskRecord::counts() const {
  AttemptCounts all = left_out;
  for (const AttemptRecord& attempt : attempts) all.add(attempt);
  return all;
}

}  // namespace arcbatt::engine
