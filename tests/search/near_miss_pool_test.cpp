#include "search/near_miss_pool.hpp"

#include <gtest/gtest.h>

#include "search/candidate_sink.hpp"
#include "search/views/simpler.hpp"

namespace arcbatt::search {
namespace {

arc::Grid row_of(std::vector<std::int8_t> cells) {
  return {1, static_cast<int>(cells.size()), std::move(cells)};
}

class Pool : public testing::Test {
 protected:
  void offer(const std::string& text, double bits) {
    CandidateSink(task, shortlist, &pool).add_to_pool(term(text), bits, budget);
  }
  std::string choice(NearMissPool::Weights weights, double most_bits = 1000) {
    const NearMissPool::Member* const member = pool.choose(weights, most_bits);
    return member != nullptr ? member->near_miss.term.text() : "none";
  }

  Problem task{{row_of({1, 2, 3, 4, 0}), row_of({4, 3, 2, 1})}, {row_of({5, 6, 7, 8, 0})}};
  NearMissPool pool{task};
  Shortlist shortlist{task, {}, {}};
  std::function<void()> tick;
  Budget budget{1'000'000, {}, tick};
};

TEST_F(Pool, TakesOnlyNearMissesAndTheShortestOfEach) {
  offer("I", 1);
  offer("rot90(I)", 1);
  offer("((5, 6, 7, 8, 0),)", 1);
  EXPECT_EQ(choice({}), "none");
  offer("switch(I, 1, 5)", 20);
  offer("replace(I, 1, 5)", 12);
  offer("switch(I, 5, 1)", 15);
  ++pool.choose({}, 1000)->tries;
  EXPECT_EQ(choice({}), "replace(I, 1, 5)");
  EXPECT_EQ(choice({}, 12), "none");
}

TEST_F(Pool, WeighsLengthAgainstWrongCellsSpoiledCellsAndTries) {
  const std::string brief = "replace(I, 1, 5)";
  const std::string near = "replace(replace(replace(I, 1, 5), 2, 6), 3, 7)";
  const std::string spoiling = "replace(I, 0, 9)";
  offer(brief, 12);
  offer(near, 30);
  offer(spoiling, 10);
  EXPECT_EQ(choice({0, 0}), spoiling);
  EXPECT_EQ(choice({0, 10}), brief);
  EXPECT_EQ(choice({70, 0}), near);
  ++pool.choose({70, 0}, 1000)->tries;
  EXPECT_EQ(choice({70, 0}), brief);
}

TEST_F(Pool, HoldsAViewsNearMissAsAProgramForTheTask) {
  const Term first = term("replace(I, 1, 5)");
  const Subproblem subproblem =
      view_from({first, 12, run_term(first, task.inputs, budget)}, task, 1);
  CandidateSink sink(task, shortlist, &pool);
  CandidateSink(sink, subproblem).propose(term("replace(I, 2, 6)"), 12, Finder::tables, budget);
  ASSERT_EQ(choice({}), "replace(replace(I, 1, 5), 2, 6)");
  const NearMiss& near_miss = pool.choose({}, 1000)->near_miss;
  EXPECT_EQ(near_miss.bits, 12 + subproblem.view.bits);
  EXPECT_EQ(near_miss.cells_wrong, 2U);
  EXPECT_EQ(near_miss.grids[1], row_of({4, 3, 6, 5}));
}

}  // namespace
}  // namespace arcbatt::search
