// Every batch kernel against its plain definition, on each instruction set and on card 0.

#include <gtest/gtest.h>

#include <algorithm>
#include <climits>

#include "kernels/cards.hpp"
#include "kernels/cpu_device.hpp"
#include "tests/kernels/samples.hpp"

namespace arcbatt::kernels {
namespace {

class Kernel : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    if (const auto isa = isa_from_name(GetParam())) {
      if (!is_supported(*isa)) GTEST_SKIP() << "this CPU lacks " << GetParam();
      device = &cpu_device(*isa);
      return;
    }
    if (const CardList list = list_cards(); list.cards.empty()) GTEST_SKIP() << list.why_none;
    card = open_card(0);
    device = card.get();
  }

  std::unique_ptr<Device> card;
  Device* device = nullptr;
  Samples samples{7};
};

INSTANTIATE_TEST_SUITE_P(On, Kernel, testing::Values("portable", "avx2", "avx512", "card"),
                         [](const auto& instance) { return instance.param; });

bool same_masks(std::span<const Mask> masks, const std::vector<plain::Points>& expected) {
  return std::ranges::equal(masks, expected, {}, {}, plain::to_mask);
}

/// One object that winds through the whole board, in both directions.
arc::Grid snake() {
  arc::Grid grid{kSide, kSide, std::vector<std::int8_t>(kSide * kSide, 3)};
  for (int i = 1; i < kSide; i += 2) {
    std::fill_n(grid.cells.begin() + i * kSide + i / 2 % 2, kSide - 1, -1);
  }
  return grid;
}

TEST_P(Kernel, Objects) {
  Batch batch = random_batch(samples, card ? 30 : 300);
  batch.add(snake());
  batch.add(plain::orient(snake(), Orientation::kDmirror));
  batch.add(checkerboard());
  std::vector<ObjectsItem> items;
  for (const Board& board : batch.boards) {
    for (int mode = 0; mode < 8; ++mode) items.push_back({&board, mode});
  }
  MaskLists out;
  device->objects(std::span(items).last(3), out);  // To be replaced.
  device->objects(items, out);
  ASSERT_EQ(out.size(), items.size());
  for (std::size_t k = 0; k < items.size(); ++k) {
    ASSERT_TRUE(same_masks(out[k], plain::objects(batch.grids[k / 8], items[k].mode))) << k;
  }
  EXPECT_EQ(out[items.size() - 8 + kUnivalued].size(), 1024U);
}

TEST_P(Kernel, FgpartitionAndPalette) {
  const Batch batch = random_batch(samples, 501);
  MaskLists parts;
  std::vector<Palette> palettes(batch.boards.size());
  device->fgpartition(batch.pointers(), parts);
  device->palette(batch.pointers(), palettes);
  ASSERT_EQ(parts.size(), batch.grids.size());
  for (std::size_t k = 0; k < batch.grids.size(); ++k) {
    ASSERT_TRUE(same_masks(parts[k], plain::fgpartition(batch.grids[k]))) << k;
    ASSERT_EQ(palettes[k], plain::palette(batch.grids[k])) << k;
  }
}

/// A normalised pattern, cut from `source` at some of its cells.
std::vector<plain::Cell> cut_pattern(Samples& samples, const arc::Grid& source) {
  std::vector<plain::Cell> pattern;
  Point corner{kSide, kSide};
  for (Point p : samples.patch()) {
    p = {p.i % source.height, p.j % source.width};
    pattern.push_back({p, source.at(p.i, p.j)});
    corner = {std::min(corner.i, p.i), std::min(corner.j, p.j)};
  }
  for (plain::Cell& cell : pattern) cell.place = {cell.place.i - corner.i, cell.place.j - corner.j};
  return pattern;
}

TEST_P(Kernel, Occurrences) {
  constexpr int kCount = 401;
  const Batch batch = random_batch(samples, kCount);
  std::vector<Board> colors(kCount);
  std::vector<Mask> cells(kCount);
  std::vector<Mask> expected;
  std::vector<OccurrencesItem> items;
  for (int k = 0; k < kCount; ++k) {
    const auto pattern = cut_pattern(samples, batch.grids[samples.one_in(4) ? k / 2 : k]);
    arc::Grid canvas = samples.grid(kSide, kSide);  // What is not in the pattern must not matter.
    for (const auto& [place, color] : pattern) {
      canvas.cells[place.i * kSide + place.j] = static_cast<std::int8_t>(color);
      cells[k].rows[place.i] |= 1U << place.j;
    }
    colors[k] = plain::to_board(canvas);
    items.push_back({&batch.boards[k], &colors[k], &cells[k]});
    expected.push_back(plain::to_mask(plain::occurrences(batch.grids[k], pattern)));
  }
  std::vector<Mask> out(kCount);
  device->occurrences(items, out);
  for (int k = 0; k < kCount; ++k) ASSERT_TRUE(out[k] == expected[k]) << k;
  EXPECT_LT(std::ranges::count(expected, Mask{}), kCount / 2);
}

TEST_P(Kernel, Gravitate) {
  const int count = card ? 601 : 5000;
  std::vector<Mask> masks;
  std::vector<Point> expected;
  for (int k = 0; k < count; ++k) {
    const plain::Points source = samples.patch();
    const plain::Points destination = samples.patch();
    masks.push_back(plain::to_mask(source));
    masks.push_back(plain::to_mask(destination));
    expected.push_back(plain::gravitate(source, destination));
  }
  std::vector<GravitateItem> items(count);
  for (int k = 0; k < count; ++k) items[k] = {&masks[2 * k], &masks[2 * k + 1]};
  std::vector<Point> out(count);
  device->gravitate(items, out);
  for (int k = 0; k < count; ++k) ASSERT_TRUE(out[k] == expected[k]) << k;
}

TEST_P(Kernel, GravitateTouchesFromOffTheBoardOrGivesUp) {
  const Mask corner = plain::to_mask({{0, 0}});
  const Mask far = plain::to_mask({{5, 9}});
  const std::vector<GravitateItem> items{{&corner, &corner}, {&corner, &far}};
  std::vector<Point> out(2);
  device->gravitate(items, out);
  EXPECT_EQ(out, (std::vector<Point>{{-1, 0}, {0, 42}}));
}

TEST_P(Kernel, Orient) {
  const Batch batch = random_batch(samples, 99);
  std::vector<OrientItem> items;
  for (const Board& board : batch.boards) {
    for (int how = 0; how < 7; ++how) items.push_back({&board, static_cast<Orientation>(how)});
  }
  std::vector<Board> out(items.size());
  device->orient(items, out);
  for (std::size_t k = 0; k < items.size(); ++k) {
    ASSERT_TRUE(out[k] == plain::to_board(plain::orient(batch.grids[k / 7], items[k].how))) << k;
  }
}

TEST_P(Kernel, Shift) {
  const Batch batch = random_batch(samples, 401);
  const auto offset = [&] {
    return samples.one_in(2) ? samples.between(-3, 3) : samples.between(-34, 34);
  };
  std::vector<ShiftItem> items;
  for (const Board* board : batch.pointers()) {
    items.push_back({board, offset(), offset(), samples.side(), samples.side()});
  }
  items.push_back({items[0].grid, INT_MIN, INT_MAX, 3, 4});
  std::vector<Board> out(items.size());
  device->shift(items, out);
  for (std::size_t k = 0; k < batch.grids.size(); ++k) {
    const auto [board, di, dj, height, width] = items[k];
    ASSERT_TRUE(out[k] == plain::to_board(plain::shift(batch.grids[k], di, dj, height, width)))
        << k;
  }
  EXPECT_TRUE(out.back() == (Board{{}, 3, 4}));
}

TEST_P(Kernel, Compare) {
  const Batch left = random_batch(samples, 401);
  Batch right;
  for (arc::Grid grid : left.grids) {
    if (samples.one_in(4)) grid = samples.grid(grid.height, grid.width);
    if (samples.one_in(4)) grid.cells.back() = samples.color();
    if (samples.one_in(4)) grid = plain::shift(grid, 0, 0, grid.height, samples.side());
    if (samples.one_in(4)) grid = plain::shift(grid, 0, 0, samples.side(), grid.width);
    right.add(grid);
  }
  std::vector<CompareItem> items(left.boards.size());
  for (std::size_t k = 0; k < items.size(); ++k) items[k] = {&left.boards[k], &right.boards[k]};
  std::vector<Comparison> out(items.size());
  device->compare(items, out);
  for (std::size_t k = 0; k < items.size(); ++k) {
    ASSERT_TRUE(out[k] == plain::compare(left.grids[k], right.grids[k])) << k;
  }
}

TEST_P(Kernel, TakesEmptyBatchesAndRefusesShortOutputs) {
  const Board blank{{}, 2, 2};
  const std::vector<const Board*> grids{&blank};
  MaskLists out;
  device->fgpartition(grids, out);
  EXPECT_EQ(out.offsets, (std::vector<std::size_t>{0, 0}));
  device->objects({}, out);
  EXPECT_EQ(out.size(), 0U);
  EXPECT_NO_THROW(device->orient({}, {}));
  EXPECT_THROW(device->palette(grids, {}), std::invalid_argument);
}

}  // namespace
}  // namespace arcbatt::kernels
