#include "search/rounds.hpp"

#include <gtest/gtest.h>

#include <numeric>

namespace arcbatt::search {
namespace {

using Budgets = std::vector<std::uint64_t>;

TaskProgress fitted(float bits) {
  TaskProgress standing;
  standing.candidates.emplace_back().bits = bits;
  return standing;
}

/// A job on one rank, whose units spend their whole budgets on a clock of its own.
struct PlayedJob {
  PlayedJob(std::vector<TaskProgress> first, const TaskLimits& limits, double time = kNoLimit,
            double evaluation_seconds = kUsualEvaluationSeconds)
      : tasks(std::move(first)), budgets(tasks.size()) {
    for (std::uint32_t number = 1; number < 100; ++number) {
      Round round(tasks, limits, time - seconds, 1);
      const double began = seconds;
      for (std::size_t n = 0; n < round.shares().size(); ++n) {
        const std::uint32_t task = round.shares()[n].task;
        const std::uint64_t budget = round.budgets(n, 1, time - seconds)[0];
        if (budget == 0) continue;
        const double taken = static_cast<double>(budget) * evaluation_seconds;
        const Record record{task, number, budget, {tasks[task].candidates, budget}, taken};
        round.observe(record);
        tasks[task].add(record);
        budgets[task].push_back(budget);
        seconds += taken;
      }
      if (seconds == began) return;
    }
    ADD_FAILURE() << "the job does not end";
  }

  std::vector<TaskProgress> tasks;
  std::vector<Budgets> budgets;
  double seconds = 0;
};

TEST(Rounds, GrowUntilTheEvaluationsAreSpent) {
  for (const double limit : {1.0, 999.0, 30e3, 500e3, 1e9}) {
    const Budgets budgets = PlayedJob({{}}, {.evaluations = limit}).budgets[0];
    EXPECT_EQ(std::accumulate(budgets.begin(), budgets.end(), 0.0), limit);
    for (std::size_t n = 1; n < budgets.size(); ++n) EXPECT_GE(budgets[n], 2 * budgets[n - 1]);
    // Rounds repeat each other's work, so the last must have most of it.
    EXPECT_GE(static_cast<double>(budgets.back()), 0.75 * limit);
  }
  EXPECT_TRUE(PlayedJob({{}}, {.evaluations = 0}).budgets[0].empty());
}

TEST(Rounds, OfEvaluationsOweNothingToOtherTasksOrToSpeed) {
  const TaskLimits limits{.evaluations = 2e6};
  const PlayedJob among({fitted(50), {}, fitted(5)}, limits, kNoLimit, 1e-3);
  EXPECT_EQ(among.budgets[0], PlayedJob({fitted(50)}, limits).budgets[0]);
  EXPECT_EQ(among.budgets[1], PlayedJob({{}}, limits).budgets[0]);
}

TEST(Rounds, GoWhereThereIsSomethingToGain) {
  std::vector<TaskProgress> tasks{{}, fitted(50), fitted(5), {}, {}};
  tasks[3].exhausted = true;
  tasks[4].timed_out = true;
  const PlayedJob job(tasks, {}, 60);
  EXPECT_GT(job.tasks[0].searched, job.tasks[1].searched);
  EXPECT_GT(job.tasks[1].searched, 0U);
  for (const int task : {2, 3, 4}) EXPECT_TRUE(job.budgets[task].empty()) << task;
}

TEST(Rounds, UseMostOfTheTimeAndNoMoreOnAFastOrSlowMachine) {
  for (const double evaluation_seconds : {0.5e-6, 2e-6, 8e-6}) {
    for (const double time : {5.0, 100.0, 40000.0}) {
      const PlayedJob job(std::vector<TaskProgress>(40), {}, time, evaluation_seconds);
      EXPECT_LE(job.seconds, time) << evaluation_seconds;
      EXPECT_GE(job.seconds, 0.85 * time) << evaluation_seconds;
      const PlayedJob task({{}}, {.seconds = time}, kNoLimit, evaluation_seconds);
      EXPECT_LE(task.seconds, time) << evaluation_seconds;
      EXPECT_GE(task.seconds, 0.8 * time) << evaluation_seconds;
    }
  }
}

TEST(Rounds, ATaskIsExhaustedIfItLeavesMostOfItsBudgetWithoutBeingCut) {
  const auto after = [](std::uint64_t spent, bool timed_out) {
    TaskProgress standing;
    standing.add({0, 1, 10000, {{}, spent, timed_out}, 0.01});
    return standing;
  };
  EXPECT_TRUE(after(10, false).exhausted);
  EXPECT_FALSE(after(10, true).exhausted);
  EXPECT_FALSE(after(9000, false).exhausted);
}

}  // namespace
}  // namespace arcbatt::search
