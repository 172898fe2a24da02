#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <vector>

#include "search/searcher.hpp"

// How a job's budget is shared out among rounds and tasks. Nothing here reads a clock.
namespace arcbatt::search {

inline constexpr double kNoLimit = std::numeric_limits<double>::infinity();
/// What an evaluation is taken to cost until that has been measured.
inline constexpr double kUsualEvaluationSeconds = 2e-6;

/// What one unit returns. A `budget` of 0 marks a run of the battery, as in round 0.
struct Record {
  std::uint32_t task = 0;
  std::uint32_t round = 0;
  std::uint64_t budget = 0;
  Findings findings;
  double seconds = 0;
  std::uint32_t next_solver = 0;  ///< Of the battery: the first that it has not tried.
};

/// One task's records, folded in the order of the rounds.
struct TaskProgress {
  Candidates candidates;
  std::uint64_t evaluations = 0;
  std::uint64_t searched = 0;  ///< The evaluations after the battery.
  double seconds = 0;
  bool timed_out = false;
  bool exhausted = false;  ///< Its last unit ran out of things to try.
  std::uint64_t last_budget = 0;
  double evaluation_seconds = 0;  ///< In its last unit, for each evaluation of the budget.
  std::optional<std::uint32_t> next_solver;  ///< If a limit has cut its battery short.

  void add(Record record);
};

struct TaskLimits {
  double evaluations = kNoLimit;  ///< After the battery.
  double seconds = kNoLimit;
};

/// The plan for one round of search.
///
/// A task's allowance is its need of search times the least of its limits and a level that would
/// use up the job's time. Its budgets grow fivefold, since each round repeats the work of the one
/// before, and the last takes all that is left of the allowance. So without a limit in seconds a
/// task's budgets depend on that task alone.
class Round {
 public:
  struct Share {
    std::uint32_t task = 0;
    double budget = 0;
    double most = 0;   ///< What the task's own limits leave.
    double least = 0;  ///< What is worth running.
    double evaluation_seconds = 0;
    bool is_last = false;

    [[nodiscard]] double seconds() const { return budget * evaluation_seconds; }
  };

  /// Some limit, or `seconds_left`, must be finite.
  Round(std::span<const TaskProgress> tasks, const TaskLimits& limits, double seconds_left,
        int ranks);

  /// Takes out the tasks that have had this round already. Their time is kept for later rounds.
  void leave_out(const std::vector<bool>& done);

  /// The longest first. With none, the job is over.
  [[nodiscard]] const std::vector<Share>& shares() const { return shares_; }

  /// The budgets of `count` shares from `first`, which one rank is about to start. Those that are
  /// their task's last are fitted to the time that is really left, and 0 means not worth running.
  [[nodiscard]] std::vector<std::uint64_t> budgets(std::size_t first, std::size_t count,
                                                   double seconds_left) const;

  /// Learns how long this round's units really take.
  void observe(const Record& record);

 private:
  std::vector<Share> shares_;
  std::vector<double> evaluation_seconds_;  ///< By task.
  std::size_t ranks_;
  double later_seconds_ = 0;  ///< Set aside for the rounds after this one.
  double expected_seconds_ = 0;
  double observed_seconds_ = 0;
};

}  // namespace arcbatt::search
