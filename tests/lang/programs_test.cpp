// Reading solver files, and running them within a budget.

#include <gtest/gtest.h>

#include "solvers.hpp"

namespace arcbatt::lang {
namespace {

using Table = std::initializer_list<std::pair<std::string, std::string>>;

void expect_outcomes(Table table) {
  for (const auto& [text, expected] : table) EXPECT_EQ(outcome(text), expected) << text;
}

std::string repeated(std::string_view text, int times) {
  std::string all;
  for (int n = 0; n < times; ++n) all += text;
  return all;
}

TEST(Reading, AcceptsFilesAsTheyAreSavedAndTyped) {
  for (const char* const text : {
           "\xEF\xBB\xBF"
           "def solve(I):\n    return vmirror(I)",
           "def solve(I):\r\n    O = vmirror(I)\r\n\r\n    return O\r\n",
           "def solve(I):\r    O = vmirror(I)\r    return O\r",
           "def solve(I):\n\tO\t=\tvmirror(I)  \n\treturn O\n",
           "import dsl\n\xEF\xBB\xBF"
           "def solve(I):\n\xC2\xA0return\xC2\xA0vmirror(I)",
           "    def solve(I):\n        return vmirror(I)\n",
           "def solve(I): x = I; return vmirror(x)",
           "def solve(I):\n    O = \\\n vmirror(\nI,  # caf\xC3\xA9\n)\n    return (O)\n",
           "'''Notes\ndef not_code(I):\n'''\nfrom dsl import (a,\n b)\nimport os\n"
           "def solve(I: Tuple[Tuple[int], ...]) -> Grid:\n"
           "    r\"\"\"It's \\\" mirrored.\"\"\"\n    O: Grid = vmirror(I)\n    return O\n",
           "def solve(grid):\n    return vmirror(piece=grid)\n",
           "def solve(I):\n    I = hmirror(I)\n    I = rot180(I)\n    return I\n",
           "TURN = compose(hmirror, rot180)\ndef solve(S, I):\n    return TURN(I)\n",
           "def solve(S, I, C):\n    return mir_rot_t(type=R2, grid=I)\n",
           "def solve(I):\n    size = vmirror\n    return size(I)\n",
       }) {
    EXPECT_EQ(outcome(text), "((2, 1), (4, 3))") << text;
  }
}

TEST(Reading, GivesAnImportWithAsItsMeaningInPython) {
  const std::string flipped = "((3, 4), (1, 2))";
  expect_outcomes({
      {"from dsl import hmirror as vmirror\n" + returning("vmirror(I)"), flipped},
      {"from dsl import *\nfrom a.dsl import (size,\n hmirror as flip,)\n" + returning("flip(I)"),
       flipped},
      {"from dsl import hmirror as turn; from dsl import *\n" + returning("turn(I)"), flipped},
      {"from dsl import hmirror as hmirror\n" + returning("hmirror(I)"), flipped},
      {"from .constants import ONE as TWO\nA = TWO\n" + returning("A"), "1"},
      {"def solve(I):\n from dsl import hmirror as flip\n return flip(I)", flipped},
      {"from dsl import hmirror as f\ndef solve(I):\n hmirror = I\n return f(hmirror)", flipped},
      {"import numpy as np\ndef solve(I):\n import os.path as p\n return hmirror(I)", flipped},
  });
}

TEST(Messages, RefuseAnImportThatCannotHaveItsMeaningInPython) {
  const std::string alias = "from dsl import hmirror as flip\n";
  const std::string call = returning("flip(I)");
  const std::string foreign = ": `as` can rename only what comes from `dsl` or `constants`";
  const std::string refused = "1:17: `hmirror` cannot be imported as `flip`: ";
  const std::string replaced = refused + "a later import may replace `flip`";
  expect_outcomes({
      {"from numpy import add as flip\n" + call,
       "1:19: `add` cannot be imported as `flip`" + foreign},
      {"import dsl as flip\n" + call, "1:8: `dsl` cannot be imported as `flip`" + foreign},
      {"x = 1; import dsl as flip\n" + call, "1:15: `dsl` cannot be imported as `flip`" + foreign},
      {"from dsl import hmiror as flip\n" + call,
       "1:17: `hmiror` is not defined; did you mean `hmirror`?"},
      {"from dsl import hmirror as flip, flip as hmirror\n" + call,
       refused + "the file defines `hmirror` too"},
      {"def solve(I):\n hmirror = 1\n " + alias + " return flip(I)",
       "3:18: `hmirror` cannot be imported as `flip`: the file defines `hmirror` too"},
      {alias + "from dsl import *\n" + call, replaced},
      {alias + "from dsl import flip\n" + call, replaced},
      {alias + "def solve(I):\n from dsl import flip\n return flip(I)", replaced},
      {"A = flip\n" + alias + returning("A(I)"), "1:5: `flip` is used before it is imported"},
      {"from dsl import hmirror as\n" + call, "1:25: expected a name after `as`"},
      {"import dsl as d\n" + returning("d.vmirror(I)"),
       "3:12: `d.vmirror` is not in the solver language: a primitive goes by its bare name"},
  });
}

TEST(Messages, RefuseASolverWhoseImportWasLeftOut) {
  const Solvers solvers("try:\n from dsl import hmirror as flip\n" + returning("flip(I)") +
                        returning("I"));
  EXPECT_EQ(solvers.count, 1);
  EXPECT_EQ(solvers.errors.back(),
            "2:18: `hmirror` cannot be imported as `flip`: the statement "
            "is not in the solver language");
}

TEST(Reading, TakesPythonsLiterals) {
  expect_outcomes({
      {returning("1_000, -0x10, +0b11, 0o17,"), "(1000, -16, 3, 15)"},
      {returning("(), (1,), (1), None, True"), "((), (1,), 1, None, True)"},
      {returning("frozenset({2, 1, 2,}), frozenset()"), "(frozenset({1, 2}), frozenset())"},
      {returning("-9223372036854775808"), "-9223372036854775808"},
  });
}

TEST(Reading, NeverEvaluatesAnUnusedAssignment) {
  EXPECT_EQ(outcome("def solve(I):\n x = divide(1, 0)\n y = first(x)\n x = 5\n return x"), "5");
}

TEST(Messages, GiveThePlaceAndTheCause) {
  const std::string outside =
      " is not in the solver language: a function is assignments and one `return`";
  expect_outcomes({
      {returning("vmiror(I)"), "2:12: `vmiror` is not defined; did you mean `vmirror`?"},
      {returning("fill(I, Zero, ())"), "2:20: `Zero` is not defined; did you mean `ZERO`?"},
      {returning("qqqqqq"), "2:12: `qqqqqq` is not defined"},
      {returning("_item(I, 0)"), "2:12: `_item` is not defined"},
      {"def solve(I):\r\n\t\xC3\xA9 = 1\r\n\treturn (\xC3\xA9, zzz)", "3:13: `zzz` is not defined"},
      {"def solve(I):\n x = y\n y = I\n return x", "2:6: `y` is used before it is assigned"},
      {returning("rot90(I, I)"), "2:12: `rot90(grid)` takes 1 argument, not 2"},
      {returning("add(1, c=2)"), "2:21: `c` is not a parameter of `add(a, b)`"},
      {returning("add(1, a=2)"), "2:21: `a` is given twice to `add(a, b)`"},
      {returning("add(a=1, 2)"), "2:21: a positional argument follows a keyword argument"},
      {returning("lbind(add, 1)(b=2)"), "2:28: only a primitive takes keyword arguments"},
      {returning("1.5"), "2:12: `1.5` is not an integer"},
      {returning("9223372036854775808"), "2:12: `9223372036854775808` does not fit in 64 bits"},
      {returning("I[0]"), "2:13: expected the end of the statement, not `[`"},
      {returning("rot90(I"), "2:18: expected `,` or `)` after `I`"},
      {returning("lambda x: x"), "2:12: `lambda`" + outside},
      {"def solve(I):\n  for x in I:\n    y = x\n  return y", "2:3: `for`" + outside},
      {"def solve(I):\n  x = I\n", "1:5: the function has no `return`"},
      {returning("I\n    x = I"), "3:5: `return` must be the function's last statement"},
      {"def solve(I, J): return I", "1:5: a solver's parameters are (I), (S, I) or (S, I, C)"},
      {"@cache\n" + returning("I"), "1:1: a solver cannot have a decorator"},
      {returning("solve(I)"),
       "2:12: `solve` is a function of this file, and a solver can call only primitives"},
      {"A = (A,)\n" + returning("A"),
       "1:6: `A` is defined by itself, or through more than 16 names"},
      {std::string("d\0e\0f\0", 6), "1:2: a NUL byte; if this file is UTF-16, save it as UTF-8"},
      {returning("\x1b[0mI"), "2:12: expected an expression, not a control character"},
      {returning(repeated("(", 100'000)), "2:211: nested more than 200 deep"},
      {returning("I" + repeated("()", 100'000)), "2:412: nested more than 200 deep"},
  });
}

TEST(Messages, LeaveTheOtherFunctionsLoaded) {
  const Solvers solvers(returning("rot90(I") + returning("1") + "print(2)\n" + returning("'open") +
                        returning("missing") + returning("3"));
  EXPECT_EQ(solvers.errors.size(), 4);
  ASSERT_EQ(solvers.count, 2);
  Interpreter interpreter(solvers.module.graph(), {});
  EXPECT_EQ(describe(interpreter.run(solvers.module.program(0))), "1");
  EXPECT_EQ(describe(interpreter.run(solvers.module.program(1))), "3");
}

TEST(Blame, NamesThePrimitiveTheLineAndTheReason) {
  expect_outcomes({
      {returning("size(\n first(()))"), "3: first: the container is empty"},
      {returning("halve(None)"), "2: halve: expected a pair of integers"},
      {returning("hsplit(I, 0)"), "2: hsplit: division by zero"},
      {returning("apply(I, I)"), "2: apply: expected a function"},
      {returning("apply(add, I)"), "2: add: wrong number of arguments"},
      {returning("power(double, 63)(1)"), "2: double: 64-bit integer overflow"},
      {"def solve(I):\n f = rbind(divide, 0)\n g = compose(f, size)\n O = apply(g, I)\n return O",
       "4: divide: division by zero"},
  });
}

void expect_limit(Reason reason, std::initializer_list<const char*> expressions) {
  for (const char* const expression : expressions) {
    const std::string text = outcome(returning(expression));
    EXPECT_TRUE(text.ends_with(reason_text(reason))) << expression << ": " << text.substr(0, 80);
  }
}

TEST(Budgets, EndCostlyPrograms) {
  expect_limit(Reason::kWorkLimit,
               {"power(identity, 1000000000000)(I)",
                "equality(power(fork(astuple, identity, identity), 90)(None), 0)",
                "fork(manhattan, identity, identity)(asindices(canvas(0, (200, 200))))",
                "hperiod(frozenset({(1, (0, 0)), (2, (0, 1000000000000))}))",
                "size(toset(apply(lbind(astuple, repeat(None, 9000)), interval(999, 0, -1))))",
                "underfill(((repeat(None, 9999),),), repeat(None, 9999), repeat((0, 0), 9999))"});
  expect_limit(Reason::kMemoryLimit,
               {"canvas(0, (4294967296, 4294967296))", "interval(0, 2000000000, 1)",
                "backdrop(frozenset({(0, 0), (2000, 2000)}))", "power(rbind(upscale, 9), 9)(I)",
                "size(power(fork(vconcat, identity, identity), 22)(I))",
                "size(repeat(I, 9223372036854775807))"});
  expect_limit(Reason::kNestingLimit,
               {"power(initset, 2000)(None)", "power(lbind(compose, size), 2000)(size)",
                "power(lbind(lbind, apply), 900)(size)(power(initset, 901)(None))"});
}

TEST(Budgets, CanBeRaisedAndLowered) {
  const std::string solver = returning("size(canvas(0, (2000, 2000)))");
  EXPECT_EQ(outcome(solver), "2: canvas: met the memory limit (--max-memory)");
  EXPECT_EQ(outcome(solver, {.memory = 1U << 30}), "2000");
  EXPECT_EQ(outcome(returning("rot90(I)"), {.work = 24}), "((3, 1), (4, 2))");
  EXPECT_EQ(outcome(returning("rot90(I)"), {.work = 23}),
            "2: rot90: met the work limit (--max-work)");
}

TEST(Budgets, KeepConstantsInProportionToTheText) {
  // Each tuple would be a grid of 4 MB, were it made while compiling.
  const Solvers solvers("ROW = (" + repeated("1,", 20'000) + ")\n" +
                        repeated(returning("size((" + repeated("ROW,", 200) + "))"), 50));
  ASSERT_EQ(solvers.count, 50);
  std::uint64_t weight = 0;
  const Graph& graph = solvers.module.graph();
  for (NodeId id = 0; id < graph.size(); ++id) weight += graph[id].constant.weight();
  EXPECT_EQ(weight, 20'000);
}

TEST(Sharing, ChargesEachSolverAsIfItRanAlone) {
  const Solvers solvers(returning("size(objects(upscale(I, 3), T, F, F))") +
                        returning("rot90(upscale(I, 3))") +
                        returning("apply(size, objects(upscale(I, 3), T, F, F))") +
                        returning("divide(size(upscale(I, 3)), 0)") +
                        returning("halve(divide(size(upscale(I, 3)), 0))"));
  ASSERT_EQ(solvers.count, 5);
  for (std::uint64_t step = 0; step < 2000; ++step) {
    const Limits budget = step % 2 == 0 ? Limits{.work = step / 2} : Limits{.memory = step / 2};
    Interpreter together(solvers.module.graph(), budget);
    Interpreter alone(solvers.module.graph(), budget);
    together.set_input(kSampleInput, {});
    for (std::uint32_t n = 0; n < solvers.count; ++n) {
      alone.set_input(kSampleInput, {});
      const Program& program = solvers.module.program(n);
      ASSERT_EQ(describe(together.run(program)), describe(alone.run(program))) << step;
      ASSERT_EQ(together.machine().spent().work, alone.machine().spent().work) << step;
      ASSERT_EQ(together.machine().spent().memory, alone.machine().spent().memory) << step;
    }
    ASSERT_EQ(alone.shared_hits(), 0);
    ASSERT_TRUE(step < 1900 || together.shared_hits() >= 4) << step;
  }
}

TEST(Sharing, KeepsWhatReadsOnlyTheDemosForTheNextInput) {
  const Solvers solvers("def solve(S, I):\n return hconcat(rot90(last(first(S))), rot90(I))");
  const Program& program = solvers.module.program(0);
  const std::vector<arc::Pair> demos{{kSampleInput, {1, 1, {5}}}};
  const std::vector<arc::Grid> inputs{{1, 1, {6}}, {1, 1, {7}}};
  Interpreter interpreter(solvers.module.graph(), {});
  interpreter.set_input(inputs[0], demos);
  EXPECT_EQ(describe(interpreter.run(program)), "((5, 6),)");
  const std::uint64_t work = interpreter.machine().spent().work;
  interpreter.set_next_input(inputs[1]);
  EXPECT_EQ(describe(interpreter.run(program)), "((5, 7),)");
  EXPECT_EQ(interpreter.machine().spent().work, work);
  const std::uint64_t hits = interpreter.shared_hits();
  EXPECT_GE(hits, 3);

  const std::vector<arc::Pair> others{{kSampleInput, {1, 1, {8}}}};
  interpreter.set_input(inputs[1], others);
  EXPECT_EQ(describe(interpreter.run(program)), "((8, 7),)");
  EXPECT_EQ(interpreter.shared_hits(), hits);
}

}  // namespace
}  // namespace arcbatt::lang
