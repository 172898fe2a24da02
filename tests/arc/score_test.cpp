#include "arc/score.hpp"

#include <gtest/gtest.h>

namespace arcbatt::arc {
namespace {

const Grid kRow{1, 2, {1, 2}};
const Grid kColumn{2, 1, {1, 2}};
const Grid kDot{1, 1, {7}};

TEST(Grid, APictureHasCellsAndOnlyTheTenColours) {
  EXPECT_TRUE(is_picture({1, 2, {0, 9}}));
  EXPECT_FALSE(is_picture({}));
  EXPECT_FALSE(is_picture({1, 2, {0, 10}}));
  EXPECT_FALSE(is_picture({1, 2, {-1, 0}}));
}

TEST(Score, EitherAnswerMayMatchEachOutput) {
  const std::vector first{kRow, kRow};
  const std::vector second{kDot, kDot};
  EXPECT_EQ(score_task({kRow, kDot}, first, second).share(), 1.0);
  EXPECT_EQ(score_task({kRow, kDot}, first, {}).share(), 0.5);
  EXPECT_EQ(score_task({kRow, kDot}, {}, {}).share(), 0.0);
}

TEST(Score, TheSameCellsInAnotherShapeAreWrong) {
  EXPECT_EQ(score_task({kColumn}, std::vector{kRow}, {}).right, 0U);
}

TEST(Score, UnknownOutputsStayInTheDenominator) {
  const std::vector answers{kRow, kRow};
  Scoreboard board;
  board.add(score_task({kRow, kRow}, answers, {}));
  board.add(score_task({kRow, kDot}, answers, {}));
  board.add(score_task({kRow, std::nullopt}, answers, {}));
  board.add(score_task({}, {}, {}));
  EXPECT_EQ(board.score, 2.0);
  EXPECT_EQ(board.outputs, 6U);
  EXPECT_EQ(board.outputs_right, 4U);
  EXPECT_EQ(board.tasks_right, 1U);
  EXPECT_EQ(board.tasks_unknown, 2U);
}

}  // namespace
}  // namespace arcbatt::arc
