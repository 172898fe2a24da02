#include <gtest/gtest.h>

#include <algorithm>

#include "base/random.hpp"
#include "bench/programs/recorded_jobs.hpp"

namespace arcbatt::scale {
namespace {

constexpr Costs kCluster{.latency = 1e-3, .chunk = 3e-5, .byte = 1e-9};

Outcome play(std::vector<SimulatedChunk> chunks, int ranks, const Costs& costs = {}) {
  const auto next = [&]() -> std::optional<SimulatedChunk> {
    if (chunks.empty()) return {};
    SimulatedChunk chunk = chunks.back();
    chunks.pop_back();
    return chunk;
  };
  return simulate({next}, ranks, costs);
}

std::vector<SimulatedChunk> equal_chunks(std::size_t count, double seconds,
                                         std::uint64_t bytes = 0) {
  return {count, SimulatedChunk{seconds, 0, bytes}};
}

TEST(Simulation, GivesTheTimesThatCanBeWorkedOutByHand) {
  EXPECT_DOUBLE_EQ(play(equal_chunks(10, 2), 1).seconds, 20);
  EXPECT_DOUBLE_EQ(play(equal_chunks(10, 2), 64).seconds, 2);
  // The broadcast and the gather, then the order's way out and the result's way back.
  EXPECT_DOUBLE_EQ(play(equal_chunks(2, 2), 2, {.latency = 0.25}).seconds, 0.5 + 0.25 + 2 + 0.25);
  // Rank 0 records its own result, and then its peer's.
  EXPECT_DOUBLE_EQ(play(equal_chunks(2, 2, 3), 2, {.byte = 1}).seconds, 2 + 3 + 3);
}

TEST(Simulation, DoesEveryChunkOnceAndBeatsNoLowerBound) {
  Random random(1);
  for (int trial = 0; trial < 40; ++trial) {
    std::vector<SimulatedChunk> chunks(1 + random.below(500));
    double work = 0;
    std::size_t filed = 0;
    for (SimulatedChunk& chunk : chunks) {
      chunk = {random.below(50) / 1e3, 8, static_cast<std::uint64_t>(random.below(99999)),
               [&] { ++filed; }};
      work += chunk.seconds;
    }
    const int ranks = 1 + static_cast<int>(random.below(200));
    const Outcome outcome = play(chunks, ranks, kCluster);
    EXPECT_EQ(filed, chunks.size());
    EXPECT_NEAR(outcome.work, work, 1e-9);
    const double longest = std::ranges::max(chunks, {}, &SimulatedChunk::seconds).seconds;
    EXPECT_GE(outcome.seconds + 1e-9, std::max({work / ranks, longest, outcome.serving}));
  }
}

TEST(Scale, TheBacklogIsBoundedWhenResultsOutrunRankZero) {
  constexpr std::uint64_t kBytes = 1 << 20;
  const Outcome outcome = play(equal_chunks(20'000, 0.01, kBytes), 1024, kCluster);
  EXPECT_GT(outcome.serving, 0.9 * outcome.seconds);
  // A tick answers the requests before it files their results, which lets two more be made.
  EXPECT_LE(outcome.backlog_bytes, kBytes * 4 * 1024);
}

TEST(Scale, AFewTasksFillAThousandRanks) {
  std::vector<search::Record> records{{0, 1, 5000, {{}, 5000}, 0.01}};
  for (std::uint32_t shard = 0; shard < 4; ++shard)
    records.push_back({0, 2, 4'000'000, {{}, 1'000'000}, 1, 0, {shard, 4}});
  const Replayed replayed = replay_solve(records, 120, 600, {1024, kCluster});
  EXPECT_NEAR(replayed.useful, 120 * 600, 600);
  EXPECT_GT(replayed.useful / 1024, 0.8 * replayed.outcome.seconds);
}

}  // namespace
}  // namespace arcbatt::scale
