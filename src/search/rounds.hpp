#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <limits>
#include <map>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "search/progress.hpp"

// How a job's budget is shared out among rounds and tasks. Nothing here reads a clock.
namespace arcbatt::search {

inline constexpr double kNoLimit = std::numeric_limits<double>::infinity();
/// What an evaluation is taken to cost until that has been measured.
inline constexpr double kUsualEvaluationSeconds = 2e-6;

struct TaskLimits {
  double evaluations = kNoLimit;  ///< After the battery.
  double seconds = kNoLimit;
};

/// Hands out the units of a job's search. Whenever it has none left, it plans the next round of
/// every task that has no unit out, so no task waits for another.
///
/// A task's allowance is its need of search times the least of its limits and a level that would
/// use up the job's time. Its budgets grow fivefold, since each round repeats the work of the one
/// before, and the last takes all that is left of the allowance. So without a limit in seconds a
/// task's budgets depend on that task alone.
class Planner {
 public:
  /// It plans for the `open` tasks, from `first_round` on. The caller keeps `tasks` up to date.
  Planner(std::span<const TaskProgress> tasks, std::vector<std::uint32_t> open,
          const TaskLimits& limits, int ranks, std::uint32_t first_round);

  /// The units for a rank that is free: one, or up to `most` short ones. With none, nothing can
  /// start until a unit is back. Some limit, or `seconds_left`, must be finite.
  std::vector<Unit> next(double seconds_left, std::size_t most = 1);
  /// A unit is back.
  void observe(const Record& record);

  /// The rounds before this one are over, on every task.
  [[nodiscard]] std::uint32_t first_round() const { return first_round_; }
  /// How many tasks have a round planned, of which some shard has yet to go out.
  [[nodiscard]] std::size_t waiting() const { return queue_.size(); }

 private:
  /// A task's round.
  struct Turn {
    std::uint32_t round = 0;
    double budget = 0;
    double most = 0;   ///< What the task's own limits leave.
    double least = 0;  ///< What is worth running.
    double evaluation_seconds = 0;
    bool is_last = false;      ///< Its budget is fitted to the time that is left when it starts.
    std::uint32_t shards = 0;  ///< 0 until it starts.
    std::uint32_t next_shard = 0;
    std::uint32_t units_out = 0;
    bool is_queued = false;

    [[nodiscard]] bool is_in_hand() const { return is_queued || units_out > 0; }
    [[nodiscard]] double seconds() const { return budget * evaluation_seconds; }
  };
  struct Claim;

  [[nodiscard]] double usual_evaluation_seconds() const;
  [[nodiscard]] std::optional<Claim> claim_of(std::uint32_t task, double usual,
                                              double seconds_left) const;
  static double level_for(std::span<const Claim> claims, double seconds);
  void plan(double seconds_left);
  void enqueue(std::uint32_t task, const Turn& turn);
  void start(Turn& turn, double seconds_left) const;
  /// The next shard of the task at the front, unless its round is not worth going on with.
  std::optional<Unit> take(double seconds_left);
  /// What the units that are out are expected to take from now on.
  [[nodiscard]] double seconds_out(double seconds_left) const;
  [[nodiscard]] double slowness() const;

  std::span<const TaskProgress> tasks_;
  std::vector<std::uint32_t> open_;
  TaskLimits limits_;
  double ranks_;
  std::uint32_t first_round_;
  std::vector<Turn> turns_;          ///< By task.
  std::deque<std::uint32_t> queue_;  ///< The earliest round first, and then the longest.
  /// By task and shard: the job's time that should be left when that unit is back.
  std::map<std::pair<std::uint32_t, std::uint32_t>, double> due_;
  bool has_news_ = true;        ///< Some task has had its last unit back since the last plan.
  bool has_straggler_ = false;  ///< And it should not wait behind the queue.
  double queued_seconds_ = 0;
  double later_seconds_ = 0;  ///< Set aside for the rounds after those that are planned.
  double expected_seconds_ = 0;
  double observed_seconds_ = 0;
};

}  // namespace arcbatt::search
