#include "cluster/assignment.hpp"

#include <gtest/gtest.h>

namespace arcbatt::cluster {
namespace {

using Names = std::vector<std::string>;

/// Each rank's card by UUID, or "cpu".
Names assigned(const std::vector<CardView>& views) {
  Names names;
  for (const auto card : assign_cards(views)) {
    names.push_back(card ? views[names.size()].uuids[*card] : "cpu");
  }
  return names;
}

TEST(Assignment, TheLocalRankPicksTheCardAndFurtherRanksUseTheCpu) {
  const Names both = {"A", "B"};
  EXPECT_EQ(assigned({{0, both}}), Names({"A"}));
  EXPECT_EQ(assigned({{0, both}, {1, both}, {2, both}, {3, both}}),
            Names({"A", "B", "cpu", "cpu"}));
}

TEST(Assignment, HostsShareOutTheirOwnCards) {
  const Names first = {"A", "B"};
  const Names second = {"C"};
  EXPECT_EQ(assigned({{0, first}, {0, second}, {0, {}}, {1, first}, {1, second}}),
            Names({"A", "C", "cpu", "B", "cpu"}));
}

TEST(Assignment, RanksNarrowedToTheirOwnCardsKeepThem) {
  EXPECT_EQ(assigned({{0, {"C"}}, {1, {"A"}}, {2, {"B"}}}), Names({"C", "A", "B"}));
}

TEST(Assignment, RanksNarrowedToOneCardDoNotShareIt) {
  EXPECT_EQ(assigned({{0, {"A"}}, {1, {"A"}}, {2, {"B"}}, {3, {"B"}}}),
            Names({"A", "cpu", "B", "cpu"}));
}

TEST(Assignment, ContainersThatEachLookLikeAHostDoNotShareACard) {
  EXPECT_EQ(assigned({{0, {"A", "B"}}, {0, {"A", "B"}}, {0, {"A", "B"}}}),
            Names({"A", "B", "cpu"}));
}

TEST(Assignment, CardsSeenInDifferentOrdersAreToldApart) {
  EXPECT_EQ(assigned({{0, {"A", "B"}}, {1, {"B", "A"}}}), Names({"A", "B"}));
}

TEST(Assignment, ARankWithAChoiceLeavesAnothersOnlyCard) {
  EXPECT_EQ(assigned({{0, {"A", "B"}}, {1, {"A"}}}), Names({"B", "A"}));
}

TEST(Assignment, ARankThatSeesNoCardLeavesNoneIdle) {
  EXPECT_EQ(assigned({{0, {}}, {1, {"A", "B"}}, {2, {"A", "B"}}}), Names({"cpu", "B", "A"}));
}

}  // namespace
}  // namespace arcbatt::cluster
