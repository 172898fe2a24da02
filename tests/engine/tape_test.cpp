#include <gtest/gtest.h>

#include <cstdlib>
#include <iostream>

#include "conformance.hpp"
#include "tape_rig.hpp"
#include "tests/programs/random_programs.hpp"

namespace arcbatt::engine {
namespace {

using kernels::tape::Status;

std::uint64_t from_environment(const char* name, std::uint64_t otherwise) {
  const char* const text = std::getenv(name);
  return text == nullptr ? otherwise : std::stoull(text);
}

void report(const TapeRig::Tally& tally) {
  std::cout << tally.programs << " programs, " << tally.lowered
            << " lowered; evaluations: " << tally.finished << " finished, " << tally.failed
            << " failed, " << tally.left_board << " left the board\n";
}

// ARCBATT_PROGRAMS and ARCBATT_FIRST_SEED choose a longer run.
TEST(Tapes, AgreeWithTheInterpreterOnRandomPrograms) {
  RandomPrograms arc_dsl(lang::Language::kArcDsl);
  RandomPrograms dialect(lang::Language::kDialect);
  const std::vector<kernels::Isa> isas = kernels::supported_isas();
  const std::uint64_t first = from_environment("ARCBATT_FIRST_SEED", 0);
  const std::uint64_t count = from_environment("ARCBATT_PROGRAMS", 20'000);
  TapeRig rig;
  for (std::uint64_t seed = first; seed < first + count && !HasFailure(); ++seed) {
    rig.isa = isas[seed % isas.size()];
    rig.folding = seed % 5 == 0 ? Folding::kOff : Folding::kOn;
    const std::string source = (seed % 4 == 0 ? dialect : arc_dsl).solver(seed);
    SCOPED_TRACE(seed);
    rig.compare(source, real_tasks()[seed / 4 % real_tasks().size()], 2);
  }
  report(rig.tally);
  // Agreement would mean little if few programs got as far as an answer.
  EXPECT_GT(rig.tally.finished, count * 3 / 4);
  EXPECT_GT(rig.tally.failed, count / 20);
}

TEST(Tapes, GiveTheRecordedAnswers) {
  const std::vector<RecordedCase> cases = recorded_cases();
  if (cases.empty()) GTEST_SKIP() << "../shared/conformance is absent";
  const std::vector<kernels::Isa> isas = kernels::supported_isas();
  TapeRig rig;
  rig.folding = Folding::kOff;
  for (const RecordedCase& recorded : cases) {
    rig.isa = isas[rig.tally.programs % isas.size()];
    const bool fails = recorded.value == "error";
    const Status status = rig.compare(
        std::string(recorded.language == lang::Language::kDialect ? "def f(S, I, C)" : "def f(I)") +
            ": return canvas(equality(" + recorded.expression + ", " +
            (fails ? "0" : recorded.value) + "), UNITY)\n",
        real_tasks()[0]);
    if (status == Status::kFinished) {
      EXPECT_TRUE(!fails && rig.output.cells[0] == 1) << recorded.expression;
    }
    EXPECT_TRUE(fails || status != Status::kFailed) << recorded.expression;
  }
  report(rig.tally);
  EXPECT_GT(rig.tally.finished + rig.tally.failed, cases.size() / 2);
}

struct Expected {
  const char* expression;
  Status status;  ///< `kRunning` where there is no tape.
};

TEST(Tapes, KeepWhatTheyCanOnTheBoard) {
  const arc::Grid grid{3, 4, {0, 1, 0, 0, 0, 1, 0, 2, 3, 0, 0, 0}};
  const arc::Task task{"t", {{grid, grid}}, {}};
  for (const auto& [expression, status] : std::initializer_list<Expected>{
           // A ray is clipped where only its cells in the grid matter, and not otherwise.
           {"fill(I, 5, mapply(rbind(shoot, UNITY), ofcolor(I, 1)))", Status::kFinished},
           {"fill(I, 5, intersection(shoot(ORIGIN, RIGHT), ofcolor(I, 0)))", Status::kFinished},
           {"fill(I, 5, shift(shoot(ORIGIN, RIGHT), (0, -40)))", Status::kLeftBoard},
           {"fill(I, divide(size(shoot(ORIGIN, RIGHT)), 5), ofcolor(I, 1))", Status::kLeftBoard},
           // Likewise a second colour at one place.
           {"paint(I, combine(recolor(7, asindices(I)), asobject(I)))", Status::kFinished},
           {"underpaint(I, combine(recolor(7, asindices(I)), asobject(I)))", Status::kLeftBoard},
           {"paint(I, ((height(I), ORIGIN), (1, ORIGIN)))", Status::kFinished},
           {"paint(I, shift(((height(I), ORIGIN), (1, ORIGIN)), UNITY))", Status::kFinished},
           // Cells with huge colours still sort by place, which a record does not.
           {"canvas(last(last(first(toset(merge(repeat(((100000, RIGHT), (100001, ORIGIN)), "
            "height(I))))))), UNITY)",
            Status::kRunning},
           // A condition on colours alone is asked once a colour, and one on places is not.
           {"paint(rot180(I), sfilter(asobject(I), compose(even, first)))", Status::kFinished},
           {"paint(rot180(I), sfilter(asobject(I), compose(last, last)))", Status::kFinished},
           {"paint(I, sfilter(asobject(I), chain(lbind(divide, 1), decrement, first)))",
            Status::kFailed},
           // Choices among functions, loops and tuples of mixed types.
           {"branch(portrait(I), hmirror, vmirror)(I)", Status::kFinished},
           {"mir_rot_t(I, a_mr(((I, rot90(I)),)))", Status::kFinished},
           {"merge(rapply(totuple(apply(fork(compose, first, last), product((rot180, hmirror), "
            "(hmirror, vmirror)))), I))",
            Status::kFinished},
           {"power(rot90, 401)(I)", Status::kFinished},
           {"last(power(fork(astuple, compose(increment, first), last), 9)((0, I)))",
            Status::kFinished},
           // Failures stay on the tape, and what has no board leaves it.
           {"subgrid(argmax(colorfilter(o_g(I, 5), 9), size), I)", Status::kFailed},
           {"subgrid(ofcolor(I, 9), I)", Status::kFailed},
           {"downscale(I, colorcount(I, 9))", Status::kFailed},
           {"upscale(I, 9)", Status::kLeftBoard},
           {"fill(I, 15, ofcolor(I, 1))", Status::kLeftBoard},
           {"power(rot90, 1000000)(I)", Status::kLeftBoard},
           {"branch(portrait(I), I, 3)", Status::kRunning},
           {"size(I)", Status::kRunning}}) {
    EXPECT_EQ(TapeRig().compare(std::string("def f(I):\n  return ") + expression + "\n", task),
              status)
        << expression;
  }
}

TEST(Tapes, CountAllThatTheInterpreterChargesOnAFullBoard) {
  const arc::Grid grid{30, 30, std::vector<std::int8_t>(900)};
  const arc::Task task{"t", {{grid, grid}}, {}};
  EXPECT_EQ(TapeRig().compare("def f(I): return vupscale(I, 1)", task), Status::kFinished);
  // The interpreter meets the work limit on reading the list, before it finds no match in it.
  EXPECT_EQ(
      TapeRig().compare("def f(I): return first(extract(repeat(repeat(I, 100), 200), flip))", task),
      Status::kLeftBoard);
}

TEST(Tapes, RefuseChoicesThatAreTooManyToFollow) {
  std::string source = "def f(I):\n  c = even(height(I))\n  g = add\n";
  for (int level = 0; level < 60; ++level) source += "  g = branch(c, g, multiply)\n";
  source += "  return canvas(lbind(g, 1)(2), UNITY)\n";
  EXPECT_EQ(TapeRig().compare(source, real_tasks()[0]), Status::kRunning);
}

}  // namespace
}  // namespace arcbatt::engine
