// The ways in which a solver is spared a run as ordinary Python, or part of one.

#include <gtest/gtest.h>

#include "lang/overlaps.hpp"
#include "lang/solver_runner.hpp"
#include "tape_rig.hpp"
#include "tests/card/rig.hpp"
#include "tests/programs/random_programs.hpp"

namespace arcbatt::engine {
namespace {

Answers on_real_tasks(const std::string& text, std::size_t tasks, Executor executor, bool outputs) {
  const Battery battery = battery_of({"solvers.py", text});
  Engine engine(battery, real_tasks().first(std::min(tasks, real_tasks().size())),
                on(DeviceChoice::kCpu, executor));
  return answers(engine, everything(engine), outputs);
}

TEST(SetOrder, TapesDoubtOnlyWhereTheInterpreterWould) {
  RandomPrograms programs(lang::Language::kArcDsl);
  std::string text;
  for (std::uint64_t seed = 0; seed < 300; ++seed) text += programs.solver(seed);
  expect_same(on_real_tasks(text, 2, Executor::kAuto, true),
              on_real_tasks(text, 2, Executor::kInterpreter, true));
}

TEST(SetOrder, ShortcutsGiveTheScoresOfOrdinaryPython) {
  std::string straight;
  std::string ordinary;
  for (const std::string result :
       {"paint(I, lines)", "vmirror(fill(paint(I, lines), 0, ofcolor(I, 0)))",
        "hconcat(paint(I, lines), paint(rot180(I), lines))", "trim(paint(I, shift(lines, DOWN)))",
        "replace(paint(I, lines), 8, 0)", "underpaint(I, lines)", "cellwise(paint(I, lines), I, 0)",
        "fill(I, 4, shift(mapply(box, totuple(parts)), UNITY))"}) {
    const std::string body =
        "  parts = fgpartition(I)\n"
        "  lines = mapply(fork(recolor, color, compose(hfrontier, center)), parts)\n"
        "  return " +
        result + "\n";
    const std::string heading = "def solve_" + std::to_string(straight.size()) + "(I):\n";
    straight.append(heading).append("  # As long as the other.\n").append(body);
    ordinary.append(heading).append("  assert I\n").append(body);
  }
  const Answers python = on_real_tasks(ordinary, 30, Executor::kAuto, true);
  for (const bool outputs : {false, true}) {
    expect_same(on_real_tasks(straight, 30, Executor::kAuto, outputs), python);
  }
}

TEST(SetOrder, TwoColoursAtAPlaceCountOnlyWhereTheyCouldBeRight) {
  const Battery battery =
      battery_of({"solvers.py",
                  "def f(I): return paint(I, frozenset({(1, ORIGIN), (2, ORIGIN), (3, RIGHT)}))"});
  const arc::Grid input{1, 2, {0, 0}};
  lang::Interpreter interpreter(battery.module().graph(), {});
  interpreter.set_input(input, {});
  const lang::Program& program = battery.module().program(battery.solvers()[0].program);
  lang::Overlaps overlaps;
  const lang::Result result = interpreter.run(program, &overlaps);
  ASSERT_FALSE(result.failure);
  const auto could_change = [&](const arc::Grid& expected, bool counts_cells = true) {
    return overlaps.could_change(result.value, {&expected, counts_cells});
  };
  EXPECT_TRUE(overlaps.could_change(result.value, {}));
  EXPECT_TRUE(could_change({1, 2, {1, 0}}));
  EXPECT_FALSE(could_change({1, 2, {1, 0}}, false));
  EXPECT_TRUE(could_change({1, 2, {1, 3}}, false));
  EXPECT_FALSE(could_change({1, 2, {3, 3}}));
  EXPECT_FALSE(could_change({2, 1, {1, 3}}));
  // The marked grid is not kept for the next program.
  EXPECT_EQ(interpreter.run(program).failure.reason, lang::Reason::kSetOrder);
}

TEST(SetOrder, RememberedCallsEndABudgetWhereRealOnesWould) {
  const Battery battery = battery_of({"solvers.py", R"(def f(I):
  parts = objects(I, T, F, T)
  offset = compose(lbind(compose, compose(maximum, increment)), lbind(rbind, subtract))
  key = compose(rbind(compose, center), offset)
  nearest = chain(center, lbind(argmin, parts), key)
  owned = chain(lbind(sfilter, asindices(I)), lbind(matcher, nearest), center)
  return paint(I, mapply(fork(recolor, color, owned), parts))
)"});
  const lang::Origin& origin = battery.module().origin(battery.solvers()[0].program);
  const auto remembering =
      lang::python::compile(*origin.source, origin.line, {.skips_unused = true});
  const auto forgetting = lang::python::compile(*origin.source, origin.line);
  const arc::Grid input = pattern(5, 6, 3);
  lang::python::Runner whole({});
  const arc::Grid output = lang::to_grid(whole.run(*forgetting, input, {}).value);
  ASSERT_EQ(output.height, 5);
  const lang::Limits spent = whole.machine().spent();
  EXPECT_TRUE(lang::to_grid(whole.run(*remembering, input, {}).value) == output);
  EXPECT_EQ(whole.machine().spent().work, spent.work);
  EXPECT_LT(whole.machine().spent().memory, spent.memory / 2);
  for (std::uint64_t work = spent.work / 20; work < spent.work; work += spent.work / 20 + 1) {
    lang::python::Runner runner({.work = work});
    const lang::Failure failure = runner.run(*forgetting, input, {}).failure;
    EXPECT_EQ(failure.reason, lang::Reason::kWorkLimit);
    EXPECT_TRUE(runner.run(*remembering, input, {}).failure == failure) << work;
  }
}

TEST(SetOrder, RowsTooLongForAFlatGridActAsAnyTuples) {
  const std::string body =
      "  wide = hconcat(I, canvas(0, (2, 70000)))\n"
      "  drawn = paint(wide, shift(asobject(I), (0, 2000)))\n"
      "  return hconcat(crop(drawn, (0, 1999), (2, 3)), canvas(colorcount(drawn, 1), (2, 1)))\n";
  const Battery battery =
      battery_of({"solvers.py", "def f(I):\n" + body + "def g(I):\n  assert I\n" + body});
  const arc::Grid input{2, 2, {1, 2, 3, 1}};
  lang::SolverRunner runner(battery.module(), {});
  runner.set_input(input, {});
  ASSERT_EQ(battery.solvers().size(), 2);
  for (const Solver& solver : battery.solvers()) {
    EXPECT_TRUE(lang::to_grid(runner.run(solver.program).value) ==
                arc::Grid({2, 4, {0, 1, 2, 4, 0, 3, 1, 4}}));
  }
  EXPECT_GT(runner.interpreter().machine().spent().memory, 3 * 140'000 * sizeof(lang::Value));
}

}  // namespace
}  // namespace arcbatt::engine
