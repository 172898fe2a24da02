#include "engine/records.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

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

void AttemptCounts::add(const AttemptCounts& more) {
  attempts += more.attempts;
  evaluations += more.evaluations;
  failed += more.failed;
  over_budget += more.over_budget;
}

AttemptCounts TaskRecord::counts() const {
  AttemptCounts all = left_out;
  for (const AttemptRecord& attempt : attempts) all.add(attempt);
  for (const PackedAttempts& run : packed) all.add(run.counts);
  return all;
}

void TaskRecord::append(TaskRecord next) {
  if (next.first_solver == 0) {
    *this = std::move(next);
    return;
  }
  if (solver < 0) {
    solver = next.solver;
    answers = std::move(next.answers);
    runners_up = std::move(next.runners_up);
  } else if (runners_up.empty()) {
    runners_up = std::move(next.answers != answers ? next.answers : next.runners_up);
  }
  std::ranges::copy(next.attempts, std::back_inserter(attempts));
  std::ranges::copy(next.matrix, std::back_inserter(matrix));
  std::ranges::copy(next.differ_scores, std::back_inserter(differ_scores));
  std::ranges::move(next.packed, std::back_inserter(packed));
  seconds += next.seconds;
  timed_out = next.timed_out;
  is_partial = next.is_partial;
}

}  // namespace arcbatt::engine
