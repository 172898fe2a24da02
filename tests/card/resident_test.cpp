// What resident batches mean, on the CPU.

#include "base/input_error.hpp"
#include "tests/card/rig.hpp"

namespace arcbatt::engine {
namespace {

constexpr std::span<const arc::Grid> kNoGrids;

class Resident : public testing::Test {
 protected:
  std::vector<arc::Grid> fetched(const ResidentBatch& batch) {
    std::vector<arc::Grid> grids;
    engine.fetch(batch, grids);
    return grids;
  }

  const Battery battery{{}};
  Engine engine{battery, {}, on(DeviceChoice::kCpu)};
};

TEST_F(Resident, AppliesScoresAndMarks) {
  const std::vector<arc::Grid> grids{{1, 2, {1, 0}}, {1, 1, {0}}, {1, 3, {0, 1, 1}}};
  const std::vector<arc::Grid> expected{{2, 1, {7, 0}}, {1, 1, {0}}, {3, 1, {0, 7, 7}}};
  const ResidentBatch loaded = engine.load(grids);
  const ResidentBatch filled = engine.apply(engine.compile(kSteps[2]), loaded);
  const ResidentBatch turned = engine.apply(engine.compile("rot90(I)"), filled);
  EXPECT_TRUE(fetched(turned) == (std::vector<arc::Grid>{expected[0], {}, {3, 1, {0, 7, 1}}}));
  EXPECT_TRUE(fetched(loaded) == grids);

  std::vector<Score> scores;
  engine.score(turned, engine.load(expected), scores);
  EXPECT_EQ(scores[0].outcome, Outcome::kRight);
  EXPECT_EQ(scores[1].outcome, Outcome::kFailed);
  EXPECT_EQ(primitive_name(scores[1].fault), "first");
  EXPECT_EQ(scores[2].outcome, Outcome::kWrong);
  EXPECT_EQ(scores[2].cells_right, 2U);
}

TEST_F(Resident, HoldsValuesThatLeaveTheBoard) {
  const std::vector<arc::Grid> grids{pattern(20, 3), pattern(2, 40), {1, 2, {20, 1}}};
  const ResidentBatch loaded = engine.load(grids);
  const ResidentBatch large = engine.apply(engine.compile("upscale(I, 3)"), loaded);
  EXPECT_EQ(fetched(large)[0].height, 60);
  const ResidentBatch back = engine.apply(engine.compile("downscale(I, 3)"), large);
  EXPECT_TRUE(fetched(back) == grids);

  std::vector<Score> scores;
  engine.score(back, loaded, scores);
  EXPECT_EQ(std::ranges::count(scores, Outcome::kRight, &Score::outcome), 3);
  const ResidentBatch recolored = engine.apply(engine.compile("replace(I, 20, 2)"), back);
  for (const bool swapped : {false, true}) {
    engine.score(swapped ? loaded : recolored, swapped ? recolored : loaded, scores);
    EXPECT_EQ(scores[2].outcome, Outcome::kWrong);
    EXPECT_EQ(scores[2].cells_right, 1U);
  }
}

TEST_F(Resident, TapesAgreeWithTheInterpreterOverSeveralSlices) {
  Engine plain(battery, {}, on(DeviceChoice::kCpu, Executor::kInterpreter));
  const std::vector<arc::Grid> grids = mixed_grids(300);
  expect_same(pipeline(engine, grids), pipeline(plain, grids));
  EXPECT_GT(engine.statistics().cpu_tape_evaluations, grids.size());
}

TEST_F(Resident, AMarkOutlastsAnOperationThatIgnoresItsInput) {
  const ResidentBatch none =
      engine.apply(engine.compile("height(I)"), engine.load({{pattern(2, 2)}}));
  const Operation blank = engine.compile("canvas(0, (1, 1))");
  EXPECT_TRUE(fetched(engine.apply(blank, none)) == std::vector<arc::Grid>(1));
  EXPECT_EQ(fetched(engine.apply(blank, engine.load({{pattern(2, 40)}})))[0].width, 1);
}

TEST_F(Resident, TheSecondGridTakesEachOfTheOthersInTurn) {
  const std::vector<arc::Grid> grids{{1, 1, {1}}, {1, 1, {2}}, {}, {1, 1, {4}}, {1, 2, {5, 5}}};
  const std::vector<arc::Grid> others{{1, 1, {8}}, {2, 1, {9, 9}}};
  const ResidentBatch loaded = engine.load(grids);
  const Operation join = engine.compile("hconcat(I, dmirror(J))");
  EXPECT_TRUE(fetched(engine.apply(join, loaded, others)) ==
              (std::vector<arc::Grid>{
                  {1, 2, {1, 8}}, {1, 3, {2, 9, 9}}, {}, {1, 3, {4, 9, 9}}, {1, 3, {5, 5, 8}}}));
  EXPECT_TRUE(fetched(engine.apply(engine.compile("vmirror(I)"), loaded, others)) == grids);
  EXPECT_THROW((void)engine.apply(join, loaded), std::invalid_argument);
}

TEST_F(Resident, ValuesHaveBoardsUnlessTheyAreMarkedOrTooLarge) {
  const std::vector<arc::Grid> grids{pattern(3, 4), pattern(2, 40), {}, pattern(32, 32)};
  const ResidentBatch turned = engine.apply(engine.compile("rot90(I)"), engine.load(grids));
  const auto boards = engine.boards(turned);
  ASSERT_EQ(boards.size(), grids.size());
  EXPECT_EQ(boards[0].height, 4);
  EXPECT_EQ(boards[1].height + boards[2].height, 0);
  EXPECT_EQ(fetched(turned)[1].height, 40);
}

TEST_F(Resident, RefusesMisuse) {
  EXPECT_THROW((void)engine.compile("rot90(K)"), InputError);
  EXPECT_THROW((void)engine.compile("rot90(I"), InputError);
  Engine other(battery, {}, on(DeviceChoice::kCpu));
  const Operation turn = engine.compile("rot90(I)");
  EXPECT_THROW((void)other.apply(turn, other.load(kNoGrids)), std::invalid_argument);
  EXPECT_THROW((void)engine.apply(turn, other.load(kNoGrids)), std::invalid_argument);
  EXPECT_THROW((void)engine.apply(turn, {}), std::invalid_argument);
  EXPECT_EQ(engine.apply(turn, engine.load(kNoGrids)).size(), 0U);
  std::vector<Score> scores;
  EXPECT_THROW(engine.score(engine.load(kNoGrids), engine.load(mixed_grids(1)), scores),
               std::invalid_argument);
}

}  // namespace
}  // namespace arcbatt::engine
