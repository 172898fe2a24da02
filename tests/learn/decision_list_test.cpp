#include "learn/decision_list.hpp"

#include <gtest/gtest.h>

namespace arcbatt::learn {
namespace {

/// Covers six examples. Taking the largest set first needs three rules, where two would do.
struct SetCover {
  using Rule = std::uint64_t;
  using List = DecisionList<Rule>;

  double shortest = 100;
  std::vector<Rule> best;

  [[nodiscard]] double most_bits() const { return shortest; }
  static double bits_to_go(const List& list) { return count(list.open); }
  static std::vector<Extension<Rule>> extensions(const List& /*list*/, double /*room*/,
                                                 Budget& /*budget*/) {
    std::vector<Extension<Rule>> all;
    for (const Rule set : {0b011110, 0b000111, 0b111000}) all.push_back({set, {set}, 10});
    return all;
  }
  void accept(const List& list, Budget& /*budget*/) {
    shortest = list.bits;
    best = list.rules;
  }
};

const std::function<void()> kNoTick;

TEST(CoverSearch, GoesDeepFirstAndThenFindsShorterLists) {
  for (const int width : {1, 2}) {
    Budget budget(1000, {}, kNoTick);
    SetCover cover;
    CoverSearch(cover).run({{0, {}, {0b111111}, 0}}, budget, width);
    EXPECT_EQ(cover.best.size(), width == 1 ? 3U : 2U);
  }
}

TEST(CoverSearch, KeepsItsNearestMissWhenTheBudgetEnds) {
  Budget budget(2, {}, kNoTick);
  SetCover cover;
  CoverSearch search(cover);
  search.run({{0, {}, {0b111111}, 0}}, budget);
  EXPECT_TRUE(cover.best.empty());
  ASSERT_EQ(search.nearest().size(), 1U);
  EXPECT_EQ(search.nearest()[0].rules, std::vector<std::uint64_t>{0b011110});
}

}  // namespace
}  // namespace arcbatt::learn
