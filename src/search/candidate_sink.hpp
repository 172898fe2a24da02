#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/budget.hpp"
#include "lang/evaluator.hpp"
#include "search/candidate.hpp"
#include "search/near_miss_pool.hpp"
#include "search/problem.hpp"
#include "search/term.hpp"

namespace arcbatt::search {

/// The bits for naming one primitive, and for one colour or small number.
constexpr double kCallBits = 6;
constexpr double kLiteralBits = 3;

/// Runs `term` on each input. A grid is empty where it fails.
std::vector<arc::Grid> run_term(const Term& term, const std::vector<arc::Grid>& inputs,
                                Budget& budget);

/// Runs the text of each candidate that is not among the `earlier` ones, and drops it unless that
/// does what its term did.
void verify(Candidates& candidates, const Candidates& earlier, const Problem& task);

/// Where the stages put the programs that they find for a problem. It runs and ranks each, keeps
/// the near misses, and turns a view's programs into the task's.
class CandidateSink {
 public:
  /// A view's programs are also programs for the task: `before` makes the view's inputs from the
  /// task's, and `after` makes the task's outputs from the view's results `I` and its own inputs
  /// `J`.
  struct View {
    Term before;
    Term after;
    double bits = 0;
    std::string name{};
  };

  /// With `pool`, the near misses of this sink and of its views go there too.
  CandidateSink(const Problem& task, Candidates& candidates, NearMissPool* pool = nullptr)
      : task_(task),
        problem_(task),
        candidates_(candidates),
        pool_(pool),
        evaluator_(task.inputs),
        task_evaluator_(evaluator_) {}
  /// For `problem`, which is a view of `outer`'s.
  CandidateSink(const CandidateSink& outer, const Problem& problem, const View& view);

  [[nodiscard]] const Problem& problem() const { return problem_; }

  /// On each of the problem's inputs. A grid is empty where it fails.
  std::vector<arc::Grid> run(const Term& term, Budget& budget) {
    return evaluator_.run(term, budget);
  }

  /// Runs `term` on every grid, keeps it if it ranks, and returns whether it fits the demos. The
  /// program's docstring names its `rule`, or else its stage, and the views that led there.
  bool propose(const Term& term, double bits, Stage stage, Budget& budget,
               std::string_view rule = {});

  [[nodiscard]] bool has_pool() const { return pool_ != nullptr; }
  /// Offers a near miss to evolution's pool only, and not to `near_misses` or the candidates.
  void add_to_pool(const Term& term, double bits, Budget& budget);

  /// A program of more bits than this could not become one of the two answers.
  [[nodiscard]] double bits_to_beat() const;
  /// The nearest misses, the nearest first.
  [[nodiscard]] const std::vector<NearMiss>& near_misses() const { return near_misses_; }

 private:
  void keep_near_miss(NearMiss near_miss);
  /// Wraps a program for this view into one for the task.
  [[nodiscard]] Term whole(const Term& term) const;

  const Problem& task_;
  const Problem& problem_;
  Candidates& candidates_;
  NearMissPool* pool_;
  lang::Evaluator evaluator_;
  lang::Evaluator& task_evaluator_;
  View view_;
  bool is_view_ = false;
  std::vector<NearMiss> near_misses_;
};

}  // namespace arcbatt::search
