#include "lang/term.hpp"

#include <gtest/gtest.h>

#include "lang/board_step.hpp"
#include "lang/evaluator.hpp"

namespace arcbatt::lang {
namespace {

TEST(Terms, AreEqualHoweverTheyWereMade) {
  const Term built = Term::call("rays", {Term::call("only", {Term(), 3}), Term::name("SOUTH")});
  EXPECT_TRUE(built == term("rays(only(I, _0), SOUTH)", {3}));
  EXPECT_TRUE(built == term("rays(I, SOUTH)").on(term("only(I, 3)")));
  EXPECT_FALSE(built == term("rays(only(I, 4), SOUTH)"));
  EXPECT_FALSE(term("overlay(I, J)") == term("overlay(J, I)"));
  EXPECT_THROW(Term::name("no_such_name"), std::logic_error);
}

TEST(Terms, PrintEachDistinctCallOnce) {
  EXPECT_EQ(
      term(
          "hconcat(crop(I, (0, 1), TWO_BY_TWO), compose(rot90, trim)(crop(I, (0, 1), TWO_BY_TWO)))")
          .function_text("Why."),
      "def solve(I):\n"
      "    \"\"\"Why.\"\"\"\n"
      "    x1 = crop(I, (0, 1), TWO_BY_TWO)\n"
      "    x2 = compose(rot90, trim)\n"
      "    x3 = x2(x1)\n"
      "    O = hconcat(x1, x3)\n"
      "    return O\n");
}

TEST(Terms, RunWithoutTextAndPayOnceForASharedPart) {
  const std::vector<arc::Grid> inputs = {{1, 2, {1, 0}}, ops::blank(30, 30, 2)};
  const std::function<void()> no_tick;
  Budget budget(UINT64_MAX, {}, no_tick);
  Evaluator evaluator(inputs);
  const Term costly = term("territories(without(I, 0), ALL_WAYS)");
  EXPECT_TRUE(evaluator.run(costly, budget)[0] == (arc::Grid{1, 2, {1, 1}}));
  const std::uint64_t first = budget.spent();
  EXPECT_TRUE(evaluator.run(term("vmirror(_0)", {costly}), budget)[1] == inputs[1]);
  EXPECT_LT(budget.spent() - first, first / 2);

  const std::vector<arc::Grid> laid =
      evaluator.run(term("overlay(I, _0)", {arc::Grid{1, 2, {-1, 5}}}), budget);
  EXPECT_TRUE(laid[0] == (arc::Grid{1, 2, {1, 5}}));
  EXPECT_TRUE(laid[1].cells.empty());
}

TEST(BoardSteps, ShareEqualCallsAndRefuseWhatBoardsLack) {
  const auto step = board_step(term("outside(halo(I, ALL_WAYS), within(J, halo(I, ALL_WAYS)))"));
  ASSERT_TRUE(step);
  EXPECT_EQ(step->count, 3);
  EXPECT_TRUE(step->reads_second);
  EXPECT_FALSE(board_step(term("mend(I, FROM_PLAINEST)")));
  EXPECT_FALSE(board_step(term("trim(trim(trim(trim(trim(trim(I))))))")));
}

}  // namespace
}  // namespace arcbatt::lang
