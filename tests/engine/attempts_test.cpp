#include "engine/attempts.hpp"

#include <gtest/gtest.h>

#include <map>
#include <tuple>

#include "engine/check.hpp"
#include "engine/failures.hpp"
#include "engine/task_boards.hpp"
#include "lang/interpreter.hpp"
#include "lang/module.hpp"
#include "tape_rig.hpp"
#include "tests/card/rig.hpp"
#include "tests/programs/random_programs.hpp"

namespace arcbatt::engine {
namespace {

/// Solvers that return the expressions, one a line.
Battery battery_returning(const std::vector<std::string>& expressions) {
  std::string text;
  for (const std::string& expression : expressions) text += "def f(I): return " + expression + "\n";
  return battery_of({"solvers.py", text});
}

const arc::Grid kSymmetric{1, 3, {1, 2, 1}};
const arc::Grid kRising{1, 2, {3, 4}};
const arc::Grid kFalling{1, 2, {4, 3}};
/// Mirror each row. The first demo does not tell that from doing nothing.
const arc::Task kMirror{
    "mirror", {{kSymmetric, kSymmetric}, {kRising, kFalling}}, {{2, 2, {0, 5, 6, 7}}}};

TaskRecord attempt(const Battery& battery, const AttemptOptions& options, Executor executor) {
  Engine engine(battery, {&kMirror, 1}, on(DeviceChoice::kCpu, executor));
  const std::uint32_t task = 0;
  return attempt_tasks(engine, {&task, 1}, options).at(0);
}

class Attempts : public testing::TestWithParam<Executor> {};

TEST_P(Attempts, StopAtTheFirstWrongDemoAndTheFirstFit) {
  const Battery battery = battery_returning({"trim(I)", "I", "downscale(I, 0)",
                                             "downscale(vmirror(I), subtract(2, height(I)))",
                                             "vmirror(I)", "rot180(I)"});
  const TaskRecord record = attempt(battery, {}, GetParam());
  EXPECT_EQ(record.solver, 4);
  EXPECT_TRUE(record.answers == std::vector<arc::Grid>({{2, 2, {5, 0, 7, 6}}}));
  std::vector<std::tuple<Outcome, int, int>> seen;
  seen.reserve(record.attempts.size());
  for (const AttemptRecord& one : record.attempts) {
    seen.emplace_back(one.outcome, one.evaluations, one.stopped_at);
  }
  EXPECT_EQ(seen, (decltype(seen){{Outcome::kWrong, 1, 0},
                                  {Outcome::kWrong, 2, 1},
                                  {Outcome::kFailed, 1, 0},
                                  {Outcome::kNoAnswer, 3, 2},
                                  {Outcome::kRight, 3, 0}}));
  EXPECT_EQ(describe(record.attempts[3].fault), "line 4: downscale: division by zero");
  EXPECT_TRUE(record.matrix.empty());
}

TEST_P(Attempts, ReportTheFirstFitWhereverAWindowEnds) {
  for (const int misses : {0, 15, 16, 47, 48, 2100}) {
    std::vector<std::string> expressions(misses, "I");
    expressions.insert(expressions.end(), {"rot180(I)", "vmirror(I)"});
    const TaskRecord record = attempt(battery_returning(expressions), {}, GetParam());
    EXPECT_EQ(record.solver, misses);
    EXPECT_EQ(record.attempts.size(), misses + 1);
  }
}

TEST_P(Attempts, KeepTheWholeMatrixWithAll) {
  const Battery battery = battery_returning(
      {"vmirror(I)", "replace(vmirror(I), 1, 9)", "rot90(I)", "vmirror(I)", "rot180(I)"});
  const TaskRecord record = attempt(battery, {.all = true}, GetParam());
  std::vector<float> shares;
  shares.reserve(record.matrix.size());
  for (const DemoRecord& demo : record.matrix) shares.push_back(demo.cells_right);
  EXPECT_EQ(shares, std::vector<float>({1, 1, 1.0F / 3, 1, 0, 0, 1, 1, 1, 1}));
  EXPECT_EQ(record.solver, 0);
  EXPECT_FLOAT_EQ(record.attempts.at(1).cells_right, 2.0F / 3);
  EXPECT_EQ(record.attempts[1].demos_right, 1);
  EXPECT_TRUE(record.runners_up == std::vector<arc::Grid>({{2, 2, {7, 6, 5, 0}}}));
}

TEST_P(Attempts, AreMarkedWhenTimeIsUp) {
  const TaskRecord record =
      attempt(battery_returning({"vmirror(I)", "I"}), {.task_seconds = 1e-12}, GetParam());
  EXPECT_TRUE(record.timed_out);
  EXPECT_EQ(record.solver, -1);
  ASSERT_EQ(record.attempts.size(), 1);
  EXPECT_EQ(record.attempts[0].outcome, Outcome::kTimedOut);
}

TEST_P(Attempts, CheckNamesTheFirstBadPair) {
  const Battery battery =
      battery_returning({"vmirror(I)", "I", "rot180(I)", "dmirror(I)", "size(I)"});
  Engine engine(battery, {&kMirror, 1}, on(DeviceChoice::kCpu, GetParam()));
  const arc::Solution solution{arc::Grid{2, 2, {5, 0, 7, 6}}};
  const auto why = [&](std::uint32_t solver) {
    return check_solver(engine, solver, 0, solution, 2).why;
  };
  EXPECT_TRUE(check_solver(engine, 0, 0, solution, 1).passed);
  EXPECT_EQ(why(1), "demo 2: 2 of 2 cells differ; the first, (0, 0), is 3, not 4");
  EXPECT_EQ(why(2), "test 1: 4 of 4 cells differ; the first, (0, 0), is 7, not 5");
  EXPECT_EQ(why(3), "demo 1: the result is 3x1, not 1x3");
  EXPECT_EQ(why(4), "demo 1: the result is not a grid");
  EXPECT_TRUE(check_solver(engine, 2, 0, {std::nullopt}, 1).passed);
}

INSTANTIATE_TEST_SUITE_P(Executors, Attempts,
                         testing::Values(Executor::kAuto, Executor::kInterpreter),
                         [](const auto& executor) {
                           return executor.param == Executor::kAuto ? "tapes" : "interpreter";
                         });

// The engine shares values, computes ahead with kernels and runs tapes. None of that may show, even
// in where a budget runs out.
TEST(Engine, GivesWhatEachSolverGivesAloneOnAnyBudget) {
  RandomPrograms programs(lang::Language::kArcDsl);
  std::string text = "# Sets iterate in ascending order.\n";
  for (int seed = 0; seed < 400; ++seed) text += programs.solver(seed);
  const Battery battery = battery_of({"random.py", text});
  const std::span<const arc::Task> tasks = real_tasks().subspan(1, 1);
  const std::uint64_t memory = lang::Limits().memory;
  for (const lang::Limits budget : {lang::Limits{2'000, memory},
                                    {20'000, memory},
                                    {300'000, memory},
                                    {300'000, 4 << 20},
                                    {300'000, 40'000}}) {
    Options options = on(DeviceChoice::kCpu);
    options.budget = budget;
    Engine engine(battery, tasks, options);
    const std::vector<Evaluation> batch = everything(engine);
    const Answers found = answers(engine, batch);
    std::vector<lang::PrimitiveTime> profile(lang::primitives().size());
    int over_budget = 0;
    for (std::size_t n = 0; n < batch.size(); ++n) {
      lang::Interpreter alone(battery.module().graph(), budget);
      // A profile makes it call every closure as written.
      alone.machine().profile = &profile;
      alone.set_input(input_of(tasks[0], batch[n].grid), tasks[0].demos);
      const lang::Result result = alone.run(battery.module().program(batch[n].solver));
      ASSERT_EQ(describe(found.scores[n].fault), describe(fault_of(result.failure))) << n;
      ASSERT_TRUE(found.outputs[n] == lang::to_grid(result.value)) << n;
      over_budget += found.scores[n].outcome == Outcome::kOverBudget ? 1 : 0;
    }
    EXPECT_GT(over_budget, 0);
  }
}

TEST(Engine, ServesInputGridsFromEveryBatchKernel) {
  const Battery battery = battery_returning(
      {"paint(rot90(I), first(o_g(I, 5)))", "paint(trim(I), merge(fgpartition(I)))",
       "fill(I, size(p_g(I)), occurrences(I, first(o_g(I, 5))))",
       "move(I, first(o_g(I, 5)), gravitate(first(o_g(I, 5)), last(o_g(I, 5))))"});
  const arc::Task task{"t", {{pattern(6, 6), pattern(6, 6)}}, {}};
  Engine engine(battery, {&task, 1}, on(DeviceChoice::kCpu, Executor::kInterpreter));
  answers(engine, everything(engine));
  std::map<std::string, std::uint64_t> grids;
  for (const auto& [name, use] : engine.statistics().kernels) grids[name] = use.calls;
  EXPECT_EQ(grids, (decltype(grids){{"o_g", 1},
                                    {"fgpartition", 1},
                                    {"p_g", 1},
                                    {"occurrences", 1},
                                    {"gravitate", 1},
                                    {"orient", 1},
                                    {"shift", 1},
                                    {"compare", 3}}));
  EXPECT_GT(engine.statistics().shared_hits, 0);
}

TEST(Battery, FindsEachSolversOwnTask) {
  const std::string text =
      "def solve(I): return I\ndef verify_b(I): return I\ndef mine(I): return I\n"
      "def differ_x(S, I, C): return I\ndef solve_c(I): return nonsense\n";
  const Battery battery(
      std::vector<SourceFile>{{"/x/solve_a/deep/f.py", text}, {"/x/stem.py", text}});
  std::vector<std::string> tasks;
  for (const Solver& solver : battery.solvers()) tasks.push_back(solver.task_id);
  EXPECT_EQ(tasks, std::vector<std::string>({"a", "b", "", "stem", "b", ""}));
  EXPECT_EQ(battery.solvers()[4].label, "verify_b (/x/stem.py:2)");
  EXPECT_EQ(battery_returning({"I"}).solvers()[0].label, "f");
  ASSERT_EQ(battery.rejections().size(), 2);
  EXPECT_EQ(battery.rejections()[1].task_id, "c");
  EXPECT_EQ(battery.rejections()[1].message, "/x/stem.py:5:24: `nonsense` is not defined");
}

}  // namespace
}  // namespace arcbatt::engine
