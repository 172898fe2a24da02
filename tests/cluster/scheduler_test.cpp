#include "cluster/scheduler.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <deque>
#include <numeric>
#include <random>

namespace arcbatt::cluster {
namespace {

std::vector<Unit> random_units(std::size_t count, unsigned seed) {
  std::mt19937 random(seed);
  std::vector<Unit> units(count);
  for (Unit& unit : units) unit = {random() % 900, 100};
  return units;
}

std::vector<Chunk> drain(Scheduler scheduler, std::uint64_t card_batch = 0) {
  std::vector<Chunk> chunks;
  for (Chunk chunk; !(chunk = scheduler.next(card_batch)).empty();) chunks.push_back(chunk);
  return chunks;
}

/// The share of the time that `ranks` equal ranks are busy, when each holds a chunk in reserve.
double efficiency(const std::vector<Unit>& units, int ranks) {
  Scheduler scheduler(units, ranks);
  std::vector<std::deque<Chunk>> held(ranks);
  for (int round = 0; round < 2; ++round) {
    for (auto& chunks : held) chunks.push_back(scheduler.next(0));
  }
  std::vector<std::pair<std::uint64_t, int>> free_at;
  free_at.reserve(ranks);
  for (int rank = 0; rank < ranks; ++rank) free_at.emplace_back(0, rank);
  std::uint64_t busy = 0;
  std::uint64_t end = 0;
  while (!free_at.empty()) {
    const auto earliest = std::min_element(free_at.begin(), free_at.end());
    auto& [time, rank] = *earliest;
    if (held[rank].size() < 2) held[rank].push_back(scheduler.next(0));
    if (held[rank].front().empty()) {
      end = std::max(end, time);
      busy += time;
      free_at.erase(earliest);
      continue;
    }
    for (const std::uint32_t unit : held[rank].front()) time += units[unit].cost;
    held[rank].pop_front();
  }
  return static_cast<double>(busy) / static_cast<double>(end * ranks);
}

TEST(Scheduler, HandsOutEveryUnitOnceAndTheLargestFirst) {
  for (unsigned seed = 0; seed < 20; ++seed) {
    const auto units = random_units(seed * 37, seed);
    Chunk all;
    for (const Chunk& chunk : drain({units, 1 + static_cast<int>(seed % 7)}, seed % 3 * 2000)) {
      all.insert(all.end(), chunk.begin(), chunk.end());
    }
    EXPECT_TRUE(std::is_sorted(all.begin(), all.end(),
                               [&](auto a, auto b) { return units[a].cost > units[b].cost; }));
    std::sort(all.begin(), all.end());
    Chunk expected(units.size());
    std::iota(expected.begin(), expected.end(), 0);
    EXPECT_EQ(all, expected);
  }
}

TEST(Scheduler, ChunksShrinkToSingleUnits) {
  const auto chunks = drain({std::vector<Unit>(400, {10, 32}), 2});
  EXPECT_EQ(chunks.front().size(), 50);
  EXPECT_EQ(chunks.back().size(), 1);
  for (std::size_t i = 1; i < chunks.size(); ++i) EXPECT_LE(chunks[i].size(), chunks[i - 1].size());
}

TEST(Scheduler, ALoneRankGetsFullChunks) {
  const auto chunks = drain({std::vector<Unit>(100, {10, 32}), 1});
  ASSERT_EQ(chunks.size(), 2);
  EXPECT_EQ(chunks[0].size(), Scheduler::kMostUnits);
}

TEST(Scheduler, ALargeBatteryMakesChunksShortButNeverEmpty) {
  EXPECT_EQ(
      Scheduler(std::vector<Unit>(99, {1, Scheduler::kMostEvaluations / 4}), 1).next(0).size(), 4);
  EXPECT_EQ(
      Scheduler(std::vector<Unit>(99, {1, Scheduler::kMostEvaluations * 4}), 1).next(0).size(), 1);
}

TEST(Scheduler, ACardGetsTheBatchThatItAsksFor) {
  Scheduler scheduler(std::vector<Unit>(1000, {10, 1000}), 2);
  EXPECT_EQ(scheduler.next(300'000).size(), 300);
  EXPECT_EQ(scheduler.next(0).size(), Scheduler::kMostEvaluations / 1000);
}

TEST(Scheduler, CardsDivideAJobThatCannotFillThem) {
  const auto chunks = drain({std::vector<Unit>(100, {10, 32}), 2}, 1'000'000);
  ASSERT_EQ(chunks.size(), 2);
  EXPECT_EQ(chunks[0].size(), 50);
}

TEST(Scheduler, RanksFinishLevel) {
  EXPECT_GT(efficiency(random_units(400, 1), 4), 0.99);
  EXPECT_GT(efficiency(random_units(5000, 2), 128), 0.99);
}

TEST(Scheduler, AUnitCountsOnlyTheFirstDemoUnlessAllAreRun) {
  const arc::Grid small{1, 2, {0, 0}};
  const arc::Grid large{1, 5, {0, 0, 0, 0, 0}};
  const std::vector<arc::Task> tasks = {{"a", {{small, large}, {large, large}}, {large}}};
  EXPECT_EQ(units_of(tasks, 10, false)[0].cost, 2);
  EXPECT_EQ(units_of(tasks, 10, false)[0].evaluations, 10);
  EXPECT_EQ(units_of(tasks, 10, true)[0].cost, 7);
  EXPECT_EQ(units_of(tasks, 10, true)[0].evaluations, 20);
}

}  // namespace
}  // namespace arcbatt::cluster
