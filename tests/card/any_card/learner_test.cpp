// The kernels of the learner, and the searches that are built on them.

#include <random>

#include "learn/conjunctions.hpp"
#include "search/composition/masks.hpp"
#include "search/composition/paints.hpp"
#include "tests/card/any_card/search_device.hpp"

namespace arcbatt::learn {
namespace {

constexpr BitMatrix::Shape kShape{19, 18};

/// Each example is in it with a chance of one in 2 to the `thinness`.
Bits random_bits(std::mt19937_64& random, std::size_t words, int thinness) {
  Bits bits(words, ~std::uint64_t{0});
  for (std::uint64_t& word : bits) {
    for (int n = 0; n < thinness; ++n) word &= random();
  }
  return bits;
}

Bits complement(Bits bits) {
  for (std::uint64_t& word : bits) word = ~word;
  return bits;
}

class Learner : public OnSearchDevice {
 protected:
  BitMatrix matrix_of(const std::vector<Bits>& rows) {
    Bits all;
    std::vector<std::uint32_t> places;
    for (const Bits& row : rows) {
      places.push_back(2 * all.size());
      all.insert(all.end(), row.begin(), row.end());
    }
    kernels::search::Arena arena = device->arena(8 << 20);
    return {arena, reinterpret_cast<const std::uint32_t*>(arena.copy_of(all)), places, kShape,
            budget};
  }
  std::vector<Bits> random_rows(std::size_t count) {
    std::vector<Bits> rows(count);
    for (Bits& row : rows) row = random_bits(random, kShape.words, 1);
    return rows;
  }

  std::mt19937_64 random{3};
};
INSTANTIATE_TEST_SUITE_P(On, Learner, every_device(), device_name);

TEST_P(Learner, SiftsOutTheRowsThatAPlainScanFinds) {
  std::vector<Bits> rows = random_rows(2100);
  std::vector<Bits> shunned;
  std::vector<Bits> wanted;
  for (int n = 0; n < 40; ++n) {
    shunned.push_back(random_bits(random, kShape.demo_words, 2 + n % 3));
    wanted.push_back(narrowed(random_bits(random, kShape.demo_words, 2), shunned.back(), true));
    for (int k = 0; k < 6; ++k) {
      Bits& row = rows[random() % rows.size()] = random_bits(random, kShape.words, 0);
      for (std::size_t w = 0; w < kShape.demo_words; ++w)
        row[w] = ~shunned.back()[w] & (random() | random());
      // One stray example, which the probes will mostly miss.
      if (k == 0) row[5] |= shunned.back()[5] & -shunned.back()[5];
      if (k % 2 != 0) row = complement(row);
    }
  }
  std::vector<BitMatrix::Query> queries;
  queries.reserve(shunned.size());
  for (std::uint32_t n = 0; n < shunned.size(); ++n)
    queries.push_back({shunned[n], wanted[n], 2100 - 31 * n});
  const BitMatrix matrix = matrix_of(rows);
  EXPECT_EQ(matrix.row(2099), rows[2099]);
  const auto matches = matrix.sift(queries, budget);
  std::size_t found = 0;
  for (std::size_t n = 0; n < queries.size(); ++n) {
    std::vector<std::pair<std::uint32_t, int>> expected;
    for (std::uint32_t literal = 0; literal < 2 * queries[n].end; ++literal) {
      const Bits held = literal % 2 == 0 ? rows[literal / 2] : complement(rows[literal / 2]);
      if (count_common(held, shunned[n]) == 0)
        expected.emplace_back(literal, count_common(held, wanted[n]));
    }
    std::vector<std::pair<std::uint32_t, int>> got;
    for (const auto& [literal, cells] : matches[n])
      got.emplace_back(2 * literal.row + (literal.is_negated ? 1 : 0), cells);
    std::ranges::sort(got);
    ASSERT_EQ(got, expected) << n;
    found += got.size();
  }
  EXPECT_GT(found, 100U);
}

TEST_P(Learner, FindsAConjunctionOfThreeAmongManyRows) {
  const std::vector<Bits> rows = random_rows(1100);
  const Bits all = random_bits(random, kShape.demo_words, 0);
  const Bits wanted = narrowed(narrowed(narrowed(all, rows[17]), rows[300], true), rows[44]);
  const BitMatrix matrix = matrix_of(rows);
  const ConjunctionSearch search{
      .matrix = &matrix, .bits_of = [](Literal) { return 5.0; }, .most_bits = 50, .reach = 1100};
  const auto found =
      search.run({{wanted, complement(wanted), 1, 2}, {wanted, complement(wanted), 1, 1}}, budget);
  ASSERT_FALSE(found[0].empty());
  const std::array<Literal, 3> expected = {{{17, false}, {44, false}, {300, true}}};
  EXPECT_TRUE(std::ranges::is_permutation(found[0][0].literals(), expected));
  EXPECT_EQ(found[0][0].gain, count(wanted));
  EXPECT_EQ(found[0][0].bits, 16);
  EXPECT_TRUE(found[1].empty());
}

TEST_P(Learner, MakesRowsOfValuesAndWeighsThem) {
  using namespace search;
  // Narrow grids are folded, and the last is a test input.
  const Problem problem{
      {{3, 3, {1, 2, 0, 0, 0, 0, 0, 0, 2}},
       {1, 20, std::vector<std::int8_t>(20, 1)},
       {2, 1, {2, 0}}},
      {{3, 3, {1, 2, 0, 0, 0, 0, 0, 0, 1}}, {1, 20, std::vector<std::int8_t>(20, 1)}}};
  kernels::search::Arena arena = device->arena(8 << 20);
  Values values(arena, problem, 100, arena.left() / 2);
  values.add_seed({}, 0, problem.inputs, budget);
  const Move move{values.add_step(step_for(term("without(I, 0)"), 0)), kNoValue, 1};
  values.plan(0, values.add_moves({&move, 1}), 1);
  values.run(budget);
  values.finish();
  const CellRows rows(arena, values, problem.inputs, 2);
  EXPECT_EQ(count(rows.all()), 31);
  EXPECT_EQ(count(rows.demos()[1]), 20);

  // `only(I, 0)` is the complement of the first, and the layer's own colours are the input's.
  const Masks masks(arena, values, rows, {0, 1}, 10, budget);
  ASSERT_EQ(masks.matrix().size(), 3U);
  const std::array<std::pair<const char*, int>, 3> expected = {
      {{"without(I, 0)", 24}, {"only(I, 1)", 21}, {"only(I, 2)", 3}}};
  for (std::uint32_t n = 0; n < 3; ++n) {
    EXPECT_EQ(masks.term_of(n).text(), expected.at(n).first);
    EXPECT_EQ(count(narrowed(rows.all(), masks.matrix().row(n), masks.is_outside({n, false}))),
              expected.at(n).second);
  }

  Paints paints(arena, values, rows, {0, 1}, budget);
  EXPECT_EQ(count(paints.cells(Paints::kColours).wrong), 1);
  std::vector<std::array<int, 4>> weighed;
  for (const auto& each :
       paints.weigh({rows.all(), rows.all(), rows.demos()[0], 1, 0, 9}, budget)) {
    weighed.push_back({static_cast<int>(each.pair), each.gain, each.harm, each.part});
  }
  const std::vector<std::array<int, 4>> right = {
      {10, 28, 1, 0}, {10, 20, 0, 2}, {11, 22, 1, 0}, {11, 20, 0, 2}};
  EXPECT_EQ(weighed, right);
}

}  // namespace
}  // namespace arcbatt::learn
