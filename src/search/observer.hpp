#pragma once

#include <cstdint>

#include "learn/network.hpp"
#include "search/candidate.hpp"
#include "search/origin.hpp"
#include "search/term.hpp"

namespace arcbatt::search {

/// Is told what a unit tries and finds, as examples to train the models on. Nothing comes back, so
/// it may know the test outputs.
class Observer {
 public:
  Observer() = default;
  virtual ~Observer() = default;
  Observer(const Observer&) = delete;
  Observer& operator=(const Observer&) = delete;

  /// The search of a problem begins. Those of its views nest within it.
  virtual void enter(const learn::Features& features, std::uint64_t budget) = 0;
  virtual void leave() = 0;
  /// `term` is a program for the innermost problem, and `whole` its form for the task.
  virtual void found(Finder finder, const Term& term, const Term& whole,
                     const Candidate& candidate) = 0;
  /// The innermost problem is part of a task, and has a short program from each of `finders`.
  virtual void found_part(std::uint32_t finders) = 0;
  /// At the end of a unit, for each program of its shortlist.
  virtual void judged(const learn::Features& features, const Candidate& candidate) = 0;
};

}  // namespace arcbatt::search
