#include "search/ranking/shortlist.hpp"

#include <gtest/gtest.h>

#include "search/candidate_sink.hpp"
#include "search/confidence.hpp"

namespace arcbatt::search {
namespace {

/// A dot and a ray to its right. No demo has a second colour, and the test input has.
class Ranking : public testing::Test {
 protected:
  static arc::Grid dot(ops::Offset place, bool has_ray) {
    arc::Grid grid = ops::blank(5, 7, 0);
    for (int j = place.j; j < (has_ray ? 7 : place.j + 1); ++j) ops::at(grid, {place.i, j}) = 2;
    return grid;
  }
  Ranking() {
    for (const ops::Offset place : {ops::Offset{0, 1}, {2, 3}, {3, 0}}) {
      task.inputs.push_back(dot(place, false));
      task.outputs.push_back(dot(place, true));
    }
    task.inputs.push_back(dot({4, 2}, false));
  }

  Candidates ranked(const std::vector<std::pair<Term, double>>& programs, Stages stages = {}) {
    Shortlist shortlist(task, {}, stages);
    CandidateSink sink(task, shortlist);
    for (const auto& [program, bits] : programs)
      EXPECT_TRUE(sink.propose(program, bits, Finder::composition, budget));
    return shortlist.ranked(100'000, budget);
  }

  Problem task;
  const Term ray = term("rays(only(I, 2), EAST)");
  const Term whole = term("overlay(I, _0)", {ray});
  /// It has gaps in the last row, which only the test input uses.
  const Term broken = term(
      "overlay(I, outside(_0, within(dotted_rays(only(I, 2), EAST, 2), zones(I, AS_WHOLE, "
      "BOTTOM_ROW, 0))))",
      {ray});
  std::function<void()> tick;
  Budget budget{1'000'000, {}, tick};
};

TEST_F(Ranking, PrefersTheAnswerThatLooksLikeTheDemosToASlightlyShorterProgram) {
  const Candidates learned = ranked({{broken, 30}, {whole, 34}});
  ASSERT_EQ(learned.size(), 2U);
  EXPECT_TRUE(learned[0].answers[0] == dot({4, 2}, true));

  Stages by_length;
  by_length.remove(Stage::kRanking);
  EXPECT_TRUE(ranked({{broken, 30}, {whole, 34}}, by_length)[1].answers[0] == dot({4, 2}, true));
}

TEST_F(Ranking, GoesOnSearchingWhileTheBestFitIsDoubtful) {
  EXPECT_LT(need_of_search(ranked({{whole, 15}})), 0.1);
  EXPECT_GT(need_of_search(ranked({{broken, 90}})), 0.9);
}

TEST_F(Ranking, KeepsAnEarlierCandidateThatIsNotFoundAgain) {
  const Candidates earlier = ranked({{whole, 20}});
  EXPECT_EQ(Shortlist(task, earlier, {}).ranked(1000, budget), earlier);
}

}  // namespace
}  // namespace arcbatt::search
