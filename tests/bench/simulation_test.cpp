#include "bench/programs/simulation.hpp"

#include <gtest/gtest.h>

#include <random>

namespace arcbatt::scale {
namespace {

constexpr Costs kCluster{.latency = 1e-3, .chunk = 3e-5, .byte = 1e-9};

RecordedRound equal_units(std::size_t count, double seconds, std::uint64_t result_bytes = 0) {
  return {std::vector<RecordedUnit>(count, {{1, 1}, seconds, 0, result_bytes}), {}};
}

Outcome replay(const RecordedRound& round, int ranks, const Costs& costs = {}) {
  return simulate(std::span(&round, 1), ranks, costs);
}

TEST(Simulation, GivesTheTimesThatCanBeWorkedOutByHand) {
  EXPECT_DOUBLE_EQ(replay(equal_units(10, 2), 1).seconds, 20);
  EXPECT_DOUBLE_EQ(replay(equal_units(10, 2), 64).seconds, 2);
  // The broadcast and the gather, then the order's way out and the result's way back.
  EXPECT_DOUBLE_EQ(replay(equal_units(2, 2), 2, {.latency = 0.25}).seconds, 0.5 + 0.25 + 2 + 0.25);
  // Rank 0 records its own result, and then its peer's.
  EXPECT_DOUBLE_EQ(replay(equal_units(2, 2, 3), 2, {.byte = 1}).seconds, 3 + 2 + 3);
}

TEST(Simulation, DoesEveryUnitOnceAndBeatsNoLowerBound) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 40; ++trial) {
    RecordedRound round{std::vector<RecordedUnit>(1 + random() % 500), {.reserve = trial % 2 == 0}};
    double work = 0;
    for (RecordedUnit& unit : round.units) {
      unit = {{random() % 900, 100}, static_cast<double>(random() % 50) / 1e3, 8, random() % 99999};
      work += unit.seconds;
    }
    const int ranks = 1 + static_cast<int>(random() % 200);
    const Outcome outcome = replay(round, ranks, kCluster);
    EXPECT_EQ(outcome.units, round.units.size());
    EXPECT_NEAR(outcome.work, work, 1e-9);
    EXPECT_GE(outcome.seconds + 1e-9,
              std::max({work / ranks, outcome.longest_units, outcome.serving}));
  }
}

TEST(Scale, RankZeroIsNotTheLimitAtAThousandRanks) {
  const Outcome outcome = replay(equal_units(100'000, 0.1, 2000), 1024, kCluster);
  EXPECT_GT(outcome.efficiency(1024), 0.95);
  EXPECT_LT(outcome.serving, 0.2 * outcome.seconds);
  EXPECT_LT(outcome.messages, 100 * 1024);
}

TEST(Scale, TheBacklogIsBoundedWhenResultsOutrunRankZero) {
  constexpr std::uint64_t kBytes = 1 << 20;
  RecordedRound round = equal_units(20'000, 0.01, kBytes);
  for (RecordedUnit& unit : round.units) unit.estimate = {1, cluster::Scheduler::kMostEvaluations};
  const Outcome outcome = replay(round, 1024, kCluster);
  EXPECT_GT(outcome.serving, 0.9 * outcome.seconds);
  // A tick answers the requests before it files their results, which lets two more be made.
  EXPECT_LE(outcome.backlog_bytes, kBytes * 4 * 1024);
}

}  // namespace
}  // namespace arcbatt::scale
