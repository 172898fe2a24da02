// The vocabulary, and the routines that no batch kernel covers, against loops over cells.

#include <gtest/gtest.h>

#include <algorithm>
#include <climits>
#include <map>

#include "kernels/isa.hpp"
#include "tests/kernels/probe/probe.hpp"
#include "tests/kernels/samples.hpp"

namespace arcbatt::kernels {
namespace {

using Probe = void (*)(const ProbeInput&, ProbeOutput&);

Probe find_probe(const std::string& name) {
  if (name == "warp") return probe_warp;
  if (!is_supported(*isa_from_name(name))) return nullptr;
#ifdef __x86_64__
  if (name == "avx2") return probe_avx2;
  if (name == "avx512") return probe_avx512;
#endif
  return probe_portable;
}

bool has(const Mask& mask, long long i, long long j) {
  return i >= 0 && i < kSide && j >= 0 && j < kSide && (mask.rows[i] >> j & 1) != 0;
}

/// In row-major order.
plain::Points points_where(const std::function<bool(long long, long long)>& wanted) {
  plain::Points points;
  for (int i = 0; i < kSide; ++i) {
    for (int j = 0; j < kSide; ++j) {
      if (wanted(i, j)) points.push_back({i, j});
    }
  }
  return points;
}

#define POINTS(condition) \
  points_where(           \
      [&]([[maybe_unused]] long long i, [[maybe_unused]] long long j) { return condition; })
#define EXPECT_CELLS(mask, condition) EXPECT_TRUE((mask) == plain::to_mask(POINTS(condition)))

Mask random_mask(Samples& samples) {
  Mask mask = plain::to_mask(samples.patch());
  const int style = samples.between(0, 7);
  for (std::uint32_t& row : mask.rows) {
    if (style == 0) row = ~0U;
    if (style == 1 || (style == 2 && samples.one_in(3))) row |= samples.word();
  }
  return mask;
}

void check_moves(const ProbeInput& in, const ProbeOutput& out) {
  const std::uint32_t* counts = in.counts.rows;
  EXPECT_CELLS(out.shifted_left, has(in.a, i, j - counts[i]));
  EXPECT_CELLS(out.shifted_right, has(in.a, i, j + counts[i]));
  EXPECT_CELLS(out.reversed_bits, has(in.a, i, 31 - j));
  EXPECT_CELLS(out.shifted_columns, has(in.a, i, j - in.n));
  EXPECT_CELLS(out.shifted_rows, has(in.a, i - in.n, j));
  EXPECT_CELLS(out.up, has(in.a, i + 1, j));
  EXPECT_CELLS(out.down, has(in.a, i - 1, j));
  EXPECT_CELLS(out.reversed_rows, has(in.a, 31 - i, j));
  EXPECT_CELLS(out.transposed, has(in.a, j, i));
  EXPECT_CELLS(out.gathered, has(in.a, counts[i] % 32, j));
  EXPECT_TRUE(std::equal(in.a.rows, in.a.rows + kSide / 2, out.half.rows));
}

void check_rows(const ProbeInput& in, const ProbeOutput& out) {
  std::uint32_t occupied = 0;
  std::uint32_t columns = 0;
  for (std::uint32_t i = 0; i < kSide; ++i) {
    const std::uint32_t a = in.a.rows[i];
    const std::uint32_t b = in.b.rows[i];
    EXPECT_EQ(out.arithmetic.rows[i], ((a + b) ^ (a - i)) | (~a << 3 & b >> in.place.j));
    EXPECT_EQ(out.equal_rows.rows[i], a == b ? ~0U : 0);
    EXPECT_EQ(out.less_rows.rows[i], static_cast<int>(a) < static_cast<int>(b) ? ~0U : 0);
    occupied |= (a != 0 ? 1U : 0U) << i;
    columns |= a;
  }
  EXPECT_EQ(out.occupied_rows, occupied);
  EXPECT_EQ(out.or_rows, columns);
  EXPECT_EQ(out.row, in.a.rows[in.place.i]);
  EXPECT_EQ(out.equal, in.a == in.b);
  EXPECT_EQ(out.increments, 5);
}

void check_sets(const ProbeInput& in, const ProbeOutput& out) {
  const plain::Points a = POINTS(has(in.a, i, j));
  const int distance = plain::manhattan(a, POINTS(has(in.b, i, j)));
  const auto [left, right] = std::ranges::minmax(a, {}, &Point::j);
  EXPECT_EQ(out.count, static_cast<int>(a.size()));
  EXPECT_EQ(out.any, distance == 0);
  EXPECT_EQ(out.distance, distance);
  EXPECT_EQ(out.adjacent, distance == 1);
  EXPECT_EQ(out.first, a[0]);
  EXPECT_EQ(out.bounds, (Box{a[0].i, left.j, a.back().i - a[0].i + 1, right.j - left.j + 1}));
  EXPECT_CELLS(out.kept_first, i == a[0].i && j == a[0].j);
  const Box& box = in.box;
  EXPECT_CELLS(out.single_cell, i == box.top && j == box.left);
  EXPECT_CELLS(out.rectangle, i >= box.top && i < box.top + box.height && j >= box.left &&
                                  j < box.left + box.width);
}

void check_colors(const arc::Grid& grid, const ProbeInput& in, const ProbeOutput& out) {
  std::map<int, int> counts;
  for (const Point p : POINTS(has(in.a, i, j))) ++counts[grid.at(p.i, p.j)];
  const auto count = [](const auto& entry) { return entry.second; };
  EXPECT_EQ(out.color, grid.at(in.place.i, in.place.j));
  EXPECT_EQ(out.most_common, std::ranges::max_element(counts, {}, count)->first);
  EXPECT_EQ(out.least_common, std::ranges::min_element(counts, {}, count)->first);
}

class Vocabulary : public testing::TestWithParam<std::string> {};

INSTANTIATE_TEST_SUITE_P(On, Vocabulary, testing::Values("portable", "avx2", "avx512", "warp"),
                         [](const auto& instance) { return instance.param; });

TEST_P(Vocabulary, AgreesWithLoopsOverCells) {
  const Probe run = find_probe(GetParam());
  if (run == nullptr) GTEST_SKIP() << "this CPU lacks " << GetParam();
  Samples samples(5);
  const auto near = [&] { return samples.between(-4, 36); };
  for (int round = 0; round < 213 && !HasFailure(); ++round) {
    SCOPED_TRACE(round);
    const arc::Grid grid = samples.grid(kSide, kSide);
    ProbeInput in{.a = random_mask(samples),
                  .b = random_mask(samples),
                  .counts = {},
                  .board = plain::to_board(grid),
                  .box = {near(), near(), near(), near()},
                  .place = {samples.side() - 1, samples.side() - 1},
                  .n = round % 71 - 35};
    if (round < 2) in.n = round == 0 ? INT_MIN : INT_MAX;
    if (samples.one_in(10)) in.b = in.a;
    for (std::uint32_t& count : in.counts.rows) count = samples.one_in(9) ? samples.word() : near();
    ProbeOutput out{};
    run(in, out);
    check_moves(in, out);
    check_rows(in, out);
    check_sets(in, out);
    check_colors(grid, in, out);
  }
}

}  // namespace
}  // namespace arcbatt::kernels
