#include "search/rounds.hpp"

#include <gtest/gtest.h>

#include <numeric>

#include "base/random.hpp"

namespace arcbatt::search {
namespace {

using Budgets = std::vector<std::uint64_t>;

TaskProgress fitted(float bits) {
  TaskProgress standing;
  standing.candidates.emplace_back().bits = bits;
  return standing;
}

/// A job whose units spend their whole budgets, on a clock of its own.
struct PlayedJob {
  PlayedJob(std::vector<TaskProgress> first, const TaskLimits& limits, double time = kNoLimit,
            double evaluation_seconds = kUsualEvaluationSeconds, std::size_t ranks = 1)
      : tasks(std::move(first)), budgets(tasks.size()) {
    std::vector<std::uint32_t> open(tasks.size());
    std::iota(open.begin(), open.end(), 0);
    Planner planner(tasks, open, limits, static_cast<int>(ranks), 1);
    std::multimap<double, Record> out;
    for (;;) {
      for (std::vector<Unit> units;
           out.size() < ranks && !(units = planner.next(time - seconds)).empty();) {
        const Unit& unit = units[0];
        const std::uint64_t budget = unit.evaluations / unit.shard.count;
        const double taken = static_cast<double>(budget) * evaluation_seconds;
        out.emplace(seconds + taken, Record{unit.task,
                                            unit.round,
                                            unit.evaluations,
                                            {unit.earlier, budget},
                                            taken,
                                            0,
                                            unit.shard});
        if (unit.shard.index == 0) budgets[unit.task].push_back(unit.evaluations);
        EXPECT_GE(unit.round, planner.first_round());
      }
      if (out.empty()) return;
      const auto back = out.extract(out.begin());
      const Record& record = back.mapped();
      seconds = back.key();
      work += record.seconds;
      EXPECT_TRUE(tasks[record.task].expects(record));
      planner.observe(record);
      tasks[record.task].add(record);
    }
  }

  std::vector<TaskProgress> tasks;
  std::vector<Budgets> budgets;
  double seconds = 0;
  double work = 0;
};

TEST(Rounds, GrowUntilTheEvaluationsAreSpent) {
  for (const double limit : {1.0, 999.0, 30e3, 500e3, 1e9}) {
    const Budgets budgets = PlayedJob({{}}, {.evaluations = limit}).budgets[0];
    // Shards leave the remainder of a division.
    EXPECT_NEAR(std::accumulate(budgets.begin(), budgets.end(), 0.0), limit, limit * 1e-6);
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

TEST(Rounds, OfEvaluationsAreTheSameOnAnyNumberOfRanks) {
  const std::vector<TaskProgress> tasks{fitted(50), {}, fitted(58), {}};
  const PlayedJob alone(tasks, {.evaluations = 6e7});
  for (const std::size_t ranks : {2, 7, 1024})
    EXPECT_EQ(PlayedJob(tasks, {.evaluations = 6e7}, kNoLimit, 1e-6, ranks).budgets, alone.budgets);
}

TEST(Rounds, KeepManyRanksBusyWithFewTasks) {
  for (const auto& [tasks, ranks] : {std::pair(1, 2), {1, 16}, {3, 2}, {120, 1024}}) {
    const PlayedJob job(std::vector<TaskProgress>(tasks), {}, 200, 1e-6, ranks);
    EXPECT_LE(job.seconds, 200) << tasks << " on " << ranks;
    EXPECT_GE(job.work, 0.75 * 200 * ranks) << tasks << " on " << ranks;
  }
}

TEST(Rounds, OfOneTaskDoNotWaitForAnother) {
  std::vector<TaskProgress> tasks(2);
  Planner planner(tasks, {0, 1}, {.evaluations = 1e6}, 2, 1);
  ASSERT_EQ(planner.next(kNoLimit).at(0).task, 0U);
  for (const std::uint32_t round : {1, 2, 3}) {
    const Unit unit = planner.next(kNoLimit).at(0);
    EXPECT_TRUE(unit.task == 1 && unit.round == round && planner.next(kNoLimit).empty());
    const Record record{1, round, unit.evaluations, {{}, unit.evaluations}, 1};
    planner.observe(record);
    tasks[1].add(record);
  }
  EXPECT_EQ(planner.first_round(), 1U);
}

TEST(Rounds, ThatWereLeftOpenGoOnWithTheirMissingShardsFromTheSameStart) {
  std::vector<TaskProgress> tasks{fitted(90)};
  const Candidates earlier = tasks[0].candidates;
  tasks[0].add({0, 4, 3'000'000, {fitted(70).candidates, 1'000'000}, 1, 0, {1, 3}});
  EXPECT_EQ(tasks[0].candidates.at(0).bits, 70);
  Planner planner(tasks, {0}, {.evaluations = 3e6}, 4, 4);
  for (const std::uint32_t shard : {0, 2}) {
    const Unit unit = planner.next(kNoLimit).at(0);
    EXPECT_TRUE(unit.round == 4 && unit.shard.index == shard && unit.earlier == earlier);
  }
  EXPECT_TRUE(planner.next(kNoLimit).empty());
}

TEST(Rounds, ThatWereLeftOpenRepeatNoShardWhicheverAreMissing) {
  const auto shard = [](std::uint32_t index) {
    return Record{0, 4, 4'000'000, {{}, 1'000'000}, 1, 0, {index, 4}};
  };
  for (std::uint32_t done = 1; done < 15; ++done) {
    std::vector<TaskProgress> tasks(1);
    for (std::uint32_t index = 0; index < 4; ++index) {
      if ((done >> index & 1) != 0) tasks[0].add(shard(index));
    }
    Planner planner(tasks, {0}, {.evaluations = 2e7}, 1, 4);
    Unit unit;
    while ((unit = planner.next(kNoLimit).at(0)).round == 4) {
      ASSERT_TRUE(tasks[0].expects(shard(unit.shard.index))) << done;
      planner.observe(shard(unit.shard.index));
      tasks[0].add(shard(unit.shard.index));
    }
    EXPECT_TRUE(tasks[0].searched == 4'000'000 && unit.evaluations == 16'000'000) << done;
  }
}

TEST(Rounds, EndWhateverTimeIsLeftForTheLast) {
  TaskProgress task;
  task.add({0, 1, 2'000'000, {{}, 2'000'000}, 200});
  std::size_t dropped = 0;
  for (int seconds = 150; seconds < 600; seconds += 5) {
    const PlayedJob job({task}, {}, seconds, 1e-4, 2);
    EXPECT_LE(job.seconds, seconds);
    dropped += job.budgets[0].empty() ? 1 : 0;
  }
  EXPECT_TRUE(dropped > 0 && dropped < 45) << dropped;
}

TEST(Shards, GiveTheSameCandidatesInAnyOrder) {
  Random random(1);
  std::vector<Record> records;
  for (std::uint32_t shard = 0; shard < 5; ++shard) {
    Record& record = records.emplace_back(Record{0, 1, 5'000'000, {}, 1, 0, {shard, 5}});
    for (int n = 0; n < 6; ++n) {
      const auto cell = static_cast<std::int8_t>(random.below(16));
      Candidate candidate{.source = std::to_string(16 * random.below(9) + cell), .answers = {}};
      candidate.bits = static_cast<float>(random.below(8));
      candidate.answers = {{1, 1, {cell}}};
      add_candidate(record.findings.candidates, candidate);
    }
  }
  std::vector<int> order{0, 1, 2, 3, 4};
  Candidates first;
  do {
    TaskProgress progress;
    for (const int shard : order) progress.add(records[shard]);
    if (first.empty()) first = progress.candidates;
    ASSERT_TRUE(progress.candidates == first && !progress.open && !progress.expects(records[0]));
  } while (std::next_permutation(order.begin(), order.end()));
  EXPECT_EQ(first.size(), 10U);
}

TEST(Shards, CoverEveryPartOnceAndTheHeavyOnesTogether) {
  Random random(2);
  for (int trial = 0; trial < 200; ++trial) {
    std::vector<double> weights(1 + random.below(20));
    for (double& weight : weights) weight = 1 + random.below(1 + random.below(100));
    const double all = std::accumulate(weights.begin(), weights.end(), 0.0);
    const auto count = static_cast<std::uint32_t>(1 + random.below(60));
    std::vector<std::vector<Shard>> owners(weights.size());
    for (std::uint32_t index = 0; index < count; ++index) {
      Shard shard{index, count};
      const auto [first, end] = shard.narrow(weights);
      ASSERT_TRUE(first < end && (shard.count == 1 || end == first + 1));
      for (std::size_t part = first; part < end; ++part) owners[part].push_back(shard);
    }
    for (std::size_t part = 0; part < weights.size(); ++part) {
      const auto shards = static_cast<double>(owners[part].size());
      ASSERT_GE(shards, std::max(1.0, count * weights[part] / all / 3));
      for (std::size_t n = 0; n < owners[part].size(); ++n)
        ASSERT_TRUE(owners[part][n].index == n && owners[part][n].count == shards);
    }
  }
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
