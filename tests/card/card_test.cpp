// The engine on an emulated card that is short of memory, fails, or counts what it is sent.

#include "kernels/cards.hpp"
#include "kernels/tape/format.hpp"
#include "tests/card/rig.hpp"
#include "tests/emulator/emulator.hpp"

namespace arcbatt::engine {
namespace {

using kernels::Board;
constexpr std::size_t kArena = sizeof(kernels::tape::Arena);

constexpr const char* kSolvers = R"(
def solve_mirror(I):
    return vmirror(I)

def solve_fails(I):
    return fill(I, 1, initset(first(ofcolor(I, 9))))

def solve_leaves_the_board(I):
    return downscale(upscale(I, 9), 9)

def solve_objects(I):
    return subgrid(first(objects(I, F, F, F)), I)
)";

std::vector<arc::Task> small_tasks() {
  std::vector<arc::Task> tasks;
  for (int n = 0; n < 12; ++n) {
    const arc::Grid grid = pattern(2 + n % 3, 4 + n);
    tasks.push_back({std::to_string(n), {{grid, grid}}, {pattern(2, 30 + n)}});
  }
  return tasks;
}

class EmulatedEngine : public testing::Test {
 protected:
  void SetUp() override { emulator::configure({}); }
  void TearDown() override { emulator::configure({}); }

  Options warning(DeviceChoice device) {
    Options options = on(device);
    options.warn = [this](const std::string& text) { warnings.push_back(text); };
    return options;
  }

  std::vector<Evaluation> repeated(int times) const {
    std::vector<Evaluation> many;
    while (times-- > 0) many.insert(many.end(), batch.begin(), batch.end());
    return many;
  }

  const Battery battery = battery_of({"solvers.py", kSolvers});
  const std::vector<arc::Task> tasks = small_tasks();
  Engine plain{battery, tasks, on(DeviceChoice::kCpu, Executor::kInterpreter)};
  const std::vector<Evaluation> batch = everything(plain);
  std::vector<std::string> warnings;
};

TEST_F(EmulatedEngine, UploadsGridsAndCodeOnce) {
  Engine card(battery, tasks, on(DeviceChoice::kCuda));
  const auto uploaded_by = [&](const std::vector<Evaluation>& some) {
    const auto before = emulator::counters().bytes_uploaded;
    expect_same(answers(card, some), answers(plain, some));
    return emulator::counters().bytes_uploaded - before;
  };
  EXPECT_GT(uploaded_by({{0, 7, 0}}), 3 * sizeof(Board));
  const auto one_job = uploaded_by({{0, 7, 0}});
  EXPECT_LT(one_job, 64U);
  // The boards move to larger buffers on the way.
  for (std::uint32_t task = 0; task < 7; ++task) {
    EXPECT_EQ(uploaded_by({{0, task, 0}}), one_job + 3 * sizeof(Board));
  }
  EXPECT_LT(uploaded_by({{1, 7, 0}}), sizeof(Board));
  EXPECT_EQ(uploaded_by({{0, 7, 0}}), one_job);
}

TEST_F(EmulatedEngine, HalvesItsArenasWhenAnAllocationFails) {
  emulator::configure({.max_allocation = kArena + 1});
  Engine card(battery, tasks, on(DeviceChoice::kCuda));
  expect_same(answers(card, batch), answers(plain, batch));
  EXPECT_EQ(emulator::counters().failed_allocations, 2U);
  EXPECT_GT(card.statistics().gpu_tape_evaluations, 0U);
}

TEST_F(EmulatedEngine, HalvesASliceWhenAnAllocationFails) {
  emulator::configure({.max_allocation = kArena + 1});
  const auto card = kernels::open_card(0);
  EXPECT_EQ(card->tapes().make_room(4096, true), 1024U);
  EXPECT_GT(emulator::counters().failed_allocations, 2U);
}

TEST_F(EmulatedEngine, FitsItsSlicesToLittleMemory) {
  // Room for one slice at a time, then for two.
  for (const std::size_t free_bytes : {kArena + 100'000, 2 * kArena + 200'000}) {
    emulator::configure({.free_bytes = free_bytes});
    Engine card(battery, tasks, on(DeviceChoice::kCuda));
    const std::vector<Evaluation> many = repeated(4);
    expect_same(answers(card, many), answers(plain, many));
    EXPECT_GT(card.statistics().kernels["tapes"].calls, 200U);
    EXPECT_GT(emulator::counters().launches, 2U);
    EXPECT_EQ(card.statistics().cpu_tape_evaluations, 0U);
  }
}

TEST_F(EmulatedEngine, GivesUpACardWithNoRoomForOneArena) {
  emulator::configure({.free_bytes = kArena / 2});
  Engine card(battery, tasks, warning(DeviceChoice::kAuto));
  expect_same(answers(card, repeated(10)), answers(plain, repeated(10)));
  ASSERT_EQ(warnings.size(), 1U);
  EXPECT_NE(warnings[0].find("out of memory"), std::string::npos);
}

TEST_F(EmulatedEngine, AutoRedoesTheWorkOfAFailedCard) {
  const std::vector<Evaluation> many = repeated(15);
  const Answers expected = answers(plain, many);
  for (const std::uint64_t launch : {1, 2, 3}) {
    // So little memory makes several slices of the first trial.
    emulator::configure({.free_bytes = 2 * kArena + 200'000, .fail_launch = launch});
    warnings.clear();
    Engine card(battery, tasks, warning(DeviceChoice::kAuto));
    expect_same(answers(card, many), expected);
    const Statistics counts = card.statistics();
    EXPECT_EQ(counts.gpu_tape_evaluations > 0, launch > 1);
    EXPECT_EQ(
        counts.gpu_tape_evaluations + counts.cpu_tape_evaluations + counts.interpreted_evaluations,
        many.size());
    expect_same(answers(card, many), expected);
    EXPECT_EQ(warnings.size(), 1U);
    EXPECT_EQ(card.device(), "cpu");
    EXPECT_NE(card.device_note().find("launch failure"), std::string::npos);
  }
}

TEST_F(EmulatedEngine, CudaEndsWithTheErrorOfAFailedCard) {
  emulator::configure({.fail_launch = 1});
  Engine card(battery, tasks, warning(DeviceChoice::kCuda));
  EXPECT_THROW(answers(card, batch), kernels::DeviceError);
  EXPECT_THROW(pipeline(card, mixed_grids(1)), kernels::DeviceError);
  EXPECT_TRUE(warnings.empty());
}

TEST_F(EmulatedEngine, AutoSaysWhyItLeftTheCardIdle) {
  Engine card(battery, tasks, on(DeviceChoice::kAuto));
  EXPECT_EQ(card.device_note(), "");
  answers(card, {{0, 0, 0}});
  EXPECT_EQ(card.device_note(), "the batches were too few or too small to repay the card");
  EXPECT_EQ(emulator::counters().launches, 0U);
}

TEST_F(EmulatedEngine, TicksWhileTheCardRuns) {
  bool ticked_after_launch = false;
  Options options = on(DeviceChoice::kCuda);
  options.tick = [&] { ticked_after_launch |= emulator::counters().launches > 0; };
  Engine card(battery, tasks, options);
  // Nothing is left for the interpreter, which would tick too.
  answers(card, std::vector<Evaluation>(600, {3, 11, 0}));
  EXPECT_EQ(card.statistics().interpreted_evaluations, 0U);
  EXPECT_TRUE(ticked_after_launch);
}

TEST_F(EmulatedEngine, HybridObjectsSplitAtTheLeastCells) {
  // These inputs have 8, 15, 24 and 14 cells.
  const std::vector<Evaluation> some{{3, 0, 0}, {3, 1, 0}, {3, 2, 0}, {3, 3, 0}};
  for (const auto& [min_cells, large] : {std::pair{15, 2U}, {16, 1U}, {8, 4U}, {25, 0U}}) {
    Options options = on(DeviceChoice::kCuda, Executor::kInterpreter);
    options.gpu_min_cells = min_cells;
    Engine card(battery, tasks, options);
    expect_same(answers(card, some), answers(plain, some));
    EXPECT_EQ(card.statistics().gpu_o_g_grids, large);
    EXPECT_EQ(card.statistics().cpu_o_g_grids, 4 - large);
  }
}

TEST_F(EmulatedEngine, ResidentValuesStayOnTheCard) {
  Engine card(battery, tasks, on(DeviceChoice::kCuda));
  const std::vector<arc::Grid> grids(20, pattern(3, 4));
  const Operation turn = card.compile("rot90(I)");
  const ResidentBatch loaded = card.load(grids);
  ResidentBatch turned = loaded;
  for (int n = 0; n < 4; ++n) turned = card.apply(turn, turned);
  std::vector<Score> scores;
  card.score(turned, loaded, scores);
  EXPECT_EQ(std::ranges::count(scores, Outcome::kRight, &Score::outcome), 20);
  EXPECT_LT(emulator::counters().bytes_uploaded, 25 * sizeof(Board));
  EXPECT_LT(emulator::counters().bytes_downloaded, 5 * sizeof(Board));
}

TEST_F(EmulatedEngine, ResidentValuesThatDoNotFitTheCardStayOnTheHost) {
  emulator::configure({.free_bytes = kArena + 30'000});
  Engine card(battery, tasks, on(DeviceChoice::kCuda));
  for (const int copies : {1, 2, 3, 10}) {
    expect_same(pipeline(card, mixed_grids(copies)), pipeline(plain, mixed_grids(copies)));
  }
  EXPECT_GT(card.statistics().gpu_tape_evaluations, 0U);
  EXPECT_GT(card.statistics().cpu_tape_evaluations, 0U);
}

TEST_F(EmulatedEngine, AutoComputesAgainTheValuesOfAFailedCard) {
  // The CPU is timed on the first operation, and the other four and the scoring are on the card.
  const std::vector<arc::Grid> grids = mixed_grids(10);
  const Answers expected = pipeline(plain, grids);
  for (std::uint64_t launch = 1; launch <= 5; ++launch) {
    emulator::configure({.fail_launch = launch});
    warnings.clear();
    Engine card(battery, tasks, warning(DeviceChoice::kAuto));
    expect_same(pipeline(card, grids), expected);
    EXPECT_EQ(warnings.size(), 1U) << launch;
  }
}

}  // namespace
}  // namespace arcbatt::engine
