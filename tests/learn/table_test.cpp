#include "learn/table.hpp"

#include <gtest/gtest.h>

#include <map>
#include <random>

#include "learn/description_length.hpp"

namespace arcbatt::learn {
namespace {

TEST(LearntTable, AgreesWithAMapAsItGrowsAndAfterItIsCleared) {
  std::mt19937_64 random(1);
  Table table;
  for (const int keys : {3, 2000, 40, 1}) {
    table.clear();
    std::map<std::uint64_t, std::pair<Values, int>> expected;
    for (int n = 0; n < 4 * keys; ++n) {
      const std::uint64_t key = random() % keys << (n % 2 == 0 ? 0 : 50);
      const auto allowed = static_cast<Values>(random());
      auto& [values, weight] = expected.try_emplace(key, ~Values{0}, 0).first->second;
      values &= allowed;
      weight += 2;
      ASSERT_EQ(table.see(key, n % 3, allowed, 2), values != 0);
    }
    ASSERT_EQ(table.rows().size(), expected.size());
    for (const auto& [key, row] : expected) {
      ASSERT_NE(table.find(key), nullptr);
      EXPECT_EQ(std::pair(table.find(key)->values, table.find(key)->weight), row);
    }
    EXPECT_EQ(table.find(keys), nullptr);
  }
}

TEST(DescriptionLength, ChargesMoreForWhatOneDemoAloneShows) {
  Row row;
  EXPECT_EQ(row_bits(row, 3), 0);
  row.see(0, just(4) | just(7));
  row.see(0, just(7));
  EXPECT_EQ(row.value(), 7);
  EXPECT_GT(row_bits(row, 3), 3);
  row.see(1, just(7));
  EXPECT_EQ(row_bits(row, 3), 3);

  EXPECT_EQ(doubt_bits({6, 3, 3}), 0);
  EXPECT_EQ(doubt_bits({6, 1, 1}), 0);
  EXPECT_GT(doubt_bits({6, 1, 3}), doubt_bits({6, 2, 3}));
  EXPECT_GT(doubt_bits({1, 1, 3}), doubt_bits({6, 1, 3}));
  EXPECT_GT(doubt_bits({6, 3, 3, true}), 0);
}

}  // namespace
}  // namespace arcbatt::learn
