// The CUDA host code and the hybrid split, on the emulator.

#include <gtest/gtest.h>

#include "kernels/cards.hpp"
#include "kernels/cpu_device.hpp"
#include "kernels/hybrid.hpp"
#include "tests/emulator/emulator.hpp"
#include "tests/kernels/samples.hpp"

namespace arcbatt::kernels {
namespace {

class EmulatedCard : public testing::Test {
 protected:
  void SetUp() override { emulator::configure({}); }
  void TearDown() override { emulator::configure({}); }

  MaskLists on_cpu(std::span<const ObjectsItem> items) {
    MaskLists out;
    cpu.objects(items, out);
    return out;
  }

  CpuDevice& cpu = cpu_device(best_isa());
  Samples samples{11};
  const Board checkers = plain::to_board(checkerboard());
};

TEST_F(EmulatedCard, IsListedWithItsOwnUuid) {
  emulator::configure({.cards = 2, .free_bytes = 5000});
  const CardList list = list_cards();
  ASSERT_EQ(list.cards.size(), 2U);
  EXPECT_EQ(list.cards[1].ordinal, 1);
  EXPECT_EQ(list.cards[1].uuid, "GPU-ee000000-0000-0000-0000-000000000001");
  EXPECT_EQ(list.cards[1].memory_bytes, 5000U);
  EXPECT_EQ(open_card(1)->name(), "warp emulator");
  EXPECT_THROW(open_card(2), DeviceError);
}

TEST_F(EmulatedCard, SaysWhyThereIsNone) {
  emulator::configure({.cards = 0});
  EXPECT_EQ(list_cards().why_none, "no CUDA card");
  emulator::configure({.driver = false});
  EXPECT_EQ(list_cards().why_none, "no CUDA driver");
  EXPECT_THROW(open_card(0), DeviceError);
}

TEST_F(EmulatedCard, LaunchesAgainWhenObjectsOverflowThePool) {
  const std::vector<ObjectsItem> items(34, {&checkers, kUnivalued});
  MaskLists out;
  open_card(0)->objects(items, out);
  EXPECT_TRUE(out == on_cpu(items));
  EXPECT_EQ(emulator::counters().launches, 2U);
  EXPECT_LT(emulator::counters().bytes_uploaded, 3 * sizeof(Board));
}

TEST_F(EmulatedCard, TellsABoardFromItsFirstPlane) {
  const Board pattern = plain::to_board({1, 2, {-1, 3}});
  const Board grid = plain::to_board({1, 4, {0, -1, 3, 0}});
  const std::vector<OccurrencesItem> items{{&grid, &grid, pattern.planes},
                                           {&grid, &pattern, pattern.planes}};
  std::vector<Mask> out(2);
  open_card(0)->occurrences(items, out);
  EXPECT_TRUE(out == (std::vector{plain::to_mask({{0, 0}}), plain::to_mask({{0, 1}})}));
}

TEST_F(EmulatedCard, HalvesABatchWhenAnAllocationFails) {
  emulator::configure({.max_allocation = 200'000});
  const auto card = open_card(0);
  const std::vector<ObjectsItem> items{{&checkers, 1}, {&checkers, 3}};
  MaskLists out;
  card->objects(items, out);
  EXPECT_TRUE(out == on_cpu(items));
  EXPECT_EQ(emulator::counters().failed_allocations, 1U);

  emulator::configure({.max_allocation = 1500});
  const std::vector<OrientItem> turns(5, {&checkers, Orientation::kRot90});
  std::vector<Board> turned(5);
  const auto small_card = open_card(0);
  EXPECT_THROW(small_card->objects(items, out), DeviceMemoryError);
  small_card->orient(turns, turned);
  const Board expected = plain::to_board(plain::orient(checkerboard(), Orientation::kRot90));
  EXPECT_TRUE(turned == std::vector(5, expected));
}

TEST_F(EmulatedCard, ThrowsFromAFailedLaunchOnwards) {
  emulator::configure({.fail_launch = 2});
  const auto card = open_card(0);
  const std::vector<ObjectsItem> items{{&checkers, 0}};
  MaskLists out;
  card->objects(items, out);
  EXPECT_THROW(hybrid_objects(cpu, card.get(), 70, items, out), DeviceError);
  EXPECT_THROW(card->objects(items, out), DeviceError);
}

TEST_F(EmulatedCard, TakesTheLargeGridsOfAHybridBatchInOneLaunch) {
  Batch batch;
  for (const Point shape : {Point{7, 10}, {3, 23}, {1, 1}, {30, 30}, {5, 5}, {9, 8}}) {
    batch.add(samples.grid(shape.i, shape.j));
  }
  std::vector<ObjectsItem> items;
  for (const Board* board : batch.pointers()) items.push_back({board, samples.between(4, 7)});
  const auto card = open_card(0);
  MaskLists out;
  for (const auto& [min_cells, large] : {std::pair{70, 3U}, {71, 2U}, {0, 6U}, {901, 0U}}) {
    const auto launches = emulator::counters().launches;
    const HybridSplit split = hybrid_objects(cpu, card.get(), min_cells, items, out);
    EXPECT_TRUE(out == on_cpu(items));
    EXPECT_EQ(split.on_card, large);
    EXPECT_EQ(split.on_cpu, 6 - large);
    EXPECT_EQ(emulator::counters().launches - launches, large > 0 ? 1U : 0U);
  }
  EXPECT_EQ(hybrid_objects(cpu, nullptr, 70, items, out).on_cpu, 6U);
  EXPECT_TRUE(out == on_cpu(items));
}

}  // namespace
}  // namespace arcbatt::kernels
