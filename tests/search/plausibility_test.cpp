#include "search/plausibility.hpp"

#include <gtest/gtest.h>

namespace arcbatt::search {
namespace {

TEST(Plausibility, CountsOnlyAgainstAnswersThatBreakWhatTheDemosShare) {
  const Problem problem{{{1, 4, {0, 0, 1, 0}}, {1, 4, {1, 0, 0, 0}}, {1, 4, {0, 1, 0, 0}}},
                        {{1, 4, {0, 0, 1, 2}}, {1, 4, {1, 2, 0, 0}}}};
  const auto bits = [&](const arc::Grid& answer) { return implausibility(problem, {&answer, 1}); };
  EXPECT_EQ(bits({1, 4, {0, 1, 2, 0}}), 0);
  EXPECT_GT(bits({1, 4, {0, 1, 3, 0}}), 0);
  EXPECT_GT(bits({1, 4, {0, 1, 0, 0}}), bits({1, 4, {0, 1, 3, 0}}));
  EXPECT_GT(bits({1, 3, {0, 1, 2}}), bits({1, 4, {0, 1, 3, 0}}));
}

}  // namespace
}  // namespace arcbatt::search
