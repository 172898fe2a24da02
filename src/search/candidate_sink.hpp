#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "arc/task.hpp"
#include "base/budget.hpp"
#include "lang/evaluator.hpp"
#include "search/candidate.hpp"
#include "search/near_miss.hpp"
#include "search/problem.hpp"
#include "search/ranking/shortlist.hpp"
#include "search/term.hpp"
#include "search/views/view.hpp"

namespace arcbatt::search {

/// The bits for naming one primitive, and for one colour or small number.
constexpr double kCallBits = 6;
constexpr double kLiteralBits = 3;

/// Runs `term` on each input. A grid is empty where it fails.
std::vector<arc::Grid> run_term(const Term& term, const std::vector<arc::Grid>& inputs,
                                Budget& budget);

/// A program's results, without its bits or stage. Nothing if it does not load.
std::optional<Candidate> judge_source(const std::string& source, const arc::Task& task,
                                      const lang::Limits& limits);

/// Runs the text of each candidate that is not among the `earlier` ones, and drops it unless that
/// does what its term did.
void verify(Candidates& candidates, const Candidates& earlier, const Problem& task);

/// Where the stages put the programs that they find for a problem. It runs each, keeps
/// the near misses, and turns a view's programs into the task's.
class CandidateSink {
 public:
  CandidateSink(const Problem& task, Shortlist& shortlist)
      : problem_(task), shortlist_(shortlist), evaluator_(task.inputs) {}
  /// For a part of a task's changes, which is reached by `route`.
  CandidateSink(const Problem& part, Shortlist& shortlist, const Route& route)
      : CandidateSink(part, shortlist) {
    route_ = route;
  }
  /// For a subproblem of `outer`'s. Both must outlive it.
  CandidateSink(const CandidateSink& outer, const Subproblem& subproblem);
  CandidateSink(const CandidateSink&) = delete;
  CandidateSink& operator=(const CandidateSink&) = delete;
  ~CandidateSink() = default;

  [[nodiscard]] const Route& route() const { return route_; }
  [[nodiscard]] const Problem& problem() const { return problem_; }

  /// On each of the problem's inputs. A grid is empty where it fails.
  std::vector<arc::Grid> run(const Term& term, Budget& budget) {
    return evaluator_.run(term, budget);
  }

  /// Runs `term` on every grid, offers it to the shortlist, and returns whether it fits the demos.
  bool propose(const Term& term, double bits, Finder finder, Budget& budget);

  /// A program of more bits than this could not become one of the two answers.
  [[nodiscard]] double bits_to_beat() const { return shortlist_.bits_to_beat() - route_.bits; }
  /// The nearest misses, the nearest first.
  [[nodiscard]] const std::vector<NearMiss>& near_misses() const { return near_misses_; }

 private:
  void keep_near_miss(NearMiss near_miss);
  /// Wraps a program for this view into one for the task.
  [[nodiscard]] Term whole(const Term& term) const;

  const Problem& problem_;
  Shortlist& shortlist_;
  lang::Evaluator evaluator_;
  CandidateSink* top_ = this;  ///< The task's own.
  const CandidateSink* outer_ = nullptr;
  const View* view_ = nullptr;
  Route route_;
  std::vector<NearMiss> near_misses_;
};

}  // namespace arcbatt::search
