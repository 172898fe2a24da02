// `--device auto` on made-up costs.

#include "engine/chooser.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "engine/devices.hpp"
#include "tests/emulator/emulator.hpp"

namespace arcbatt::engine {
namespace {

/// Nanoseconds.
struct Costs {
  double cpu_item;
  double card_launch;
  double card_item;
  double first_launch = 0;
};

/// Runs batches of `sizes` in turn until the better choice would have taken ten seconds, and gives
/// the time as a multiple of that.
double slowdown(Chooser& chooser, Costs costs, const std::vector<std::size_t>& sizes) {
  const auto time = [&](bool on_card, double items) {
    return on_card ? costs.card_launch + items * costs.card_item : items * costs.cpu_item;
  };
  double best = 0;
  double spent = 0;
  for (std::size_t n = 0; best < 10e9; ++n) {
    std::size_t left = sizes[n % sizes.size()];
    best += std::min(time(true, left), time(false, left));
    while (left > 0) {
      Share share = chooser.next(left, true);
      if (!share.on_card) share.items = std::min<std::size_t>(share.items, 1024);
      double taken = time(share.on_card, share.items);
      if (share.on_card) taken += std::exchange(costs.first_launch, 0);
      chooser.learn(share, static_cast<std::uint64_t>(taken));
      spent += taken;
      left -= share.items;
    }
  }
  return spent / best;
}

TEST(Crossover, LiesWhereTheLinesMeet) {
  const std::vector<Timing> card{{10, 5100}, {1000, 15'000}, {100'000, 1'005'000}};
  EXPECT_EQ(crossover(110, card), 51U);
  EXPECT_EQ(crossover(12, card), 2501U);
  EXPECT_EQ(crossover(1000, card), 6U);
  EXPECT_EQ(crossover(10, card), std::nullopt);
  EXPECT_EQ(crossover(10, {}), std::nullopt);
}

TEST(Chooser, StaysWithinFivePercentOfTheBetterDevice) {
  const std::vector<std::vector<std::size_t>> workloads{
      {1 << 18}, {1 << 20, 3000, 500, 70}, {2000}, {40'000, 200}};
  for (const double launch : {2e4, 5e5, 5e6}) {
    for (const double card_item : {30.0, 300.0, 900.0, 1200.0, 30'000.0}) {
      for (const auto& sizes : workloads) {
        Chooser chooser;
        EXPECT_LT(slowdown(chooser, {1000, launch, card_item, 1e8}, sizes), 1.05)
            << launch << " a launch, " << card_item << " an item, batches of " << sizes[0];
      }
    }
  }
}

TEST(Chooser, FindsTheCrossoverAndFollowsAChange) {
  Chooser chooser;
  slowdown(chooser, {1000, 9e5, 100}, {1 << 18});
  EXPECT_NEAR(chooser.least_items_for_card().value_or(0), 1000, 20);
  EXPECT_LT(slowdown(chooser, {50, 9e5, 100}, {1 << 18}), 1.1);
  EXPECT_TRUE(chooser.card_has_lost());
  EXPECT_LT(slowdown(chooser, {1000, 9e5, 100}, {1 << 18}), 1.1);
  EXPECT_FALSE(chooser.card_has_lost());
}

TEST(Devices, SayThatTheCardLostItsTrials) {
  emulator::configure({});
  Options options;
  options.card = 0;
  Devices devices(options);
  for (int batch = 0; batch < 3; ++batch) {
    const Share share = devices.share(Kernel::kTapes, 1 << 18, true);
    devices.learn(Kernel::kTapes, share, share.items * (share.on_card ? 30'000 : 1000));
  }
  EXPECT_EQ(devices.note(), "the CPU was faster than the card, in trials of up to 256 items");
}

}  // namespace
}  // namespace arcbatt::engine
