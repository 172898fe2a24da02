// The engine gives the same on card 0 as on the CPU. A real card gets far more work than the
// emulator.

#include "io/task_set.hpp"
#include "kernels/cards.hpp"
#include "tests/card/rig.hpp"
#include "tests/programs/random_programs.hpp"

namespace arcbatt::engine {
namespace {

class OnCard : public testing::Test {
 protected:
  void SetUp() override {
    const kernels::CardList list = kernels::list_cards();
    if (list.cards.empty()) GTEST_SKIP() << list.why_none;
    is_emulated = list.cards[0].name == "warp emulator";
  }

  bool is_emulated = false;
  const Battery battery = battery_of(embedded_battery());
  const std::vector<arc::Task> tasks = io::load_tasks({}).tasks;
};

TEST_F(OnCard, TheBatteryGivesTheSameScoresFaultsAndOutputs) {
  Engine cpu(battery, tasks, on(DeviceChoice::kCpu));
  Engine card(battery, tasks, on(DeviceChoice::kCuda));
  const std::vector<Evaluation> all = everything(cpu);
  const Answers known = answers(cpu, all, false);
  std::vector<Evaluation> batch;
  for (int round = 0; round < (is_emulated ? 1 : 20); ++round) {
    for (std::size_t n = 0; n < all.size(); ++n) {
      const bool is_right = known.scores[n].outcome == Outcome::kRight;
      if (!is_emulated || n % 11 == 0 || (is_right && all[n].grid == 0)) batch.push_back(all[n]);
    }
  }
  const Answers expected = answers(cpu, batch);
  expect_same(answers(card, batch), expected);
  if (!is_emulated) expect_same(answers(card, batch, false), expected);

  for (const Outcome outcome : {Outcome::kRight, Outcome::kWrong, Outcome::kFailed}) {
    EXPECT_GT(std::ranges::count(expected.scores, outcome, &Score::outcome), 0);
  }
  EXPECT_GT(card.statistics().gpu_tape_evaluations, batch.size() / 2);
  EXPECT_GT(card.statistics().left_board, 0U);
  EXPECT_EQ(card.statistics().cpu_tape_evaluations, 0U);
}

TEST_F(OnCard, RandomProgramsGiveWhatTheInterpreterDoes) {
  RandomPrograms arc_dsl(lang::Language::kArcDsl);
  RandomPrograms dialect(lang::Language::kDialect);
  std::string text;
  std::vector<Evaluation> batch;
  for (std::uint32_t seed = 0; seed < (is_emulated ? 3'000 : 30'000); ++seed) {
    text += (seed % 4 == 0 ? dialect : arc_dsl).solver(seed);
    batch.push_back({seed, static_cast<std::uint32_t>(seed / 4 % tasks.size()), 0});
  }
  const Battery random = battery_of({"random.py", text});
  Engine plain(random, tasks, on(DeviceChoice::kCpu, Executor::kInterpreter));
  Engine card(random, tasks, on(DeviceChoice::kCuda));
  expect_same(answers(card, batch), answers(plain, batch));
  EXPECT_GT(card.statistics().gpu_tape_evaluations, batch.size() / 2);
}

TEST_F(OnCard, ResidentBatchesGiveWhatTheInterpreterDoes) {
  const std::vector<arc::Grid> grids = mixed_grids(is_emulated ? 3 : 20'000);
  Engine plain(battery, tasks, on(DeviceChoice::kCpu, Executor::kInterpreter));
  Engine card(battery, tasks, on(DeviceChoice::kCuda));
  for (auto end = kSteps.begin(); end != kSteps.end();) {
    const std::vector<std::string> steps(kSteps.begin(), ++end);
    expect_same(pipeline(card, grids, steps), pipeline(plain, grids, steps));
  }
  EXPECT_GT(card.statistics().gpu_tape_evaluations, 0U);
  EXPECT_GT(card.statistics().left_board, 0U);
  EXPECT_EQ(card.statistics().cpu_tape_evaluations, 0U);
}

TEST_F(OnCard, AResidentBatchComesBackAsBoardsAndForASecondGrid) {
  const std::vector<arc::Grid> grids = mixed_grids(is_emulated ? 2 : 2'000);
  const auto results = [&](Engine& engine) {
    const Operation turn = engine.compile("rot90(I)");
    const ResidentBatch turned = engine.apply(turn, engine.load(grids));
    EXPECT_EQ(engine.boards(turned).size(), grids.size());
    const ResidentBatch copied = engine.apply(turn, turned);
    std::vector<arc::Grid> found;
    engine.fetch(engine.apply(engine.compile("vconcat(I, J)"), copied, grids), found);
    return found;
  };
  Engine plain(battery, tasks, on(DeviceChoice::kCpu, Executor::kInterpreter));
  Engine card(battery, tasks, on(DeviceChoice::kCuda));
  const std::vector<arc::Grid> found = results(card);
  EXPECT_TRUE(found == results(plain));
  EXPECT_EQ(found[0].height, 2 * grids[0].height);
  EXPECT_GT(card.statistics().gpu_tape_evaluations, 0U);
}

}  // namespace
}  // namespace arcbatt::engine
